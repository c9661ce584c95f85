"""A corpus as a table of labelled pairs, ready to fit on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sail_core.distill.encoders import Encoder
from sail_core.distill.features import Features, compare, profile_of
from sail_core.distill.folds import Indices, Split, split
from sail_core.distill.miners import Corpus
from sail_core.distill.negatives import draw_negatives
from sail_core.distill.report import Progress

T = TypeVar("T")
Mask: TypeAlias = NDArray[np.bool_]

MAX_CONNECTIONS = 10_000
"""A larger corpus is sampled, which bounds the time and memory of a fit."""


@dataclass(frozen=True, kw_only=True)
class Pairs:
    """A row for each pair of cards."""

    features: Features
    linked: Mask
    types: NDArray[np.str_]
    """The link type, or the empty string for an unlinked pair."""
    ends: Indices
    """The two cards' indices in `split.folds`."""
    fair: Mask
    """False for a drawn look-alike, whose likeness alone would give it away in a test."""
    split: Split

    def within(self, fold: int) -> Mask:
        """The pairs to test on."""
        return np.asarray((self.split.folds[self.ends] == fold).all(axis=1) & self.fair)

    def outside(self, *folds: int) -> Mask:
        """The pairs to fit on. One with a single end in these folds serves neither purpose."""
        return np.asarray(~np.isin(self.split.folds[self.ends], folds).any(axis=1))

    def testable(self) -> list[int]:
        """The folds that have both linked and unlinked pairs."""
        folds = range(self.split.folds.max() + 1)
        return [fold for fold in folds if len(set(self.linked[self.within(fold)])) == 2]

    def as_named(self) -> Pairs | None:
        folds = self.split.as_named
        return None if folds is None else replace(self, split=replace(self.split, folds=folds))


def pairs_of(
    corpus: Corpus, encoder: Encoder, rng: np.random.Generator, progress: Progress
) -> Pairs:
    """The connections, with the corpus's own unlinked pairs, or drawn ones if it has few."""
    rows = []
    for connection in sample(corpus.connections, MAX_CONNECTIONS, rng):
        earlier, later = connection.exchange
        rows.append((earlier, later, connection.type))
        if not connection.directed:
            rows.append((later, earlier, connection.type))
    linked = len(rows)
    rows += [(a, b, "") for a, b in sample(corpus.unlinked, 2 * MAX_CONNECTIONS, rng)]

    used = {card for earlier, later, _ in rows for card in (earlier, later)}
    cards = [card for card in corpus.cards if card in used]
    index = {card: number for number, card in enumerate(cards)}
    ends = np.array([(index[earlier], index[later]) for earlier, later, _ in rows])
    types = [kind for _, _, kind in rows]
    groups = split(cards, ends, rng)

    texts = dict.fromkeys(card.text for card in cards)
    by_text = {}
    for done, text in enumerate(texts, 1):
        by_text[text] = profile_of(text, encoder)
        progress("Embedding", done, len(texts))
    readings = [by_text[card.text] for card in cards]

    fair = [True] * len(ends)
    if len(corpus.unlinked) < linked / 10:
        sentences = np.array([reading.sentence for reading in readings])
        links = ends[:linked]
        drawn = dict(draw_negatives(cards, sentences, links=links, folds=groups.folds, rng=rng))
        ends = np.vstack([ends, *drawn])
        types += [""] * len(drawn)
        fair += [not alike for alike in drawn.values()]

    order = np.argsort(ends[:, 1], kind="stable")
    ends, kinds = ends[order], np.array(types)[order]
    parts = [
        compare([readings[earlier] for earlier, _ in run], readings[later])
        for later, run in groupby(ends.tolist(), key=lambda pair: int(pair[1]))
    ]
    return Pairs(
        features=Features.join(parts),
        linked=kinds != "",
        types=kinds,
        ends=ends,
        fair=np.array(fair)[order],
        split=groups,
    )


def sample(items: Sequence[T], most: int, rng: np.random.Generator) -> Sequence[T]:
    """All of them if they are few enough, and otherwise `most` of them, in their order."""
    if len(items) <= most:
        return items
    return [items[index] for index in np.sort(rng.choice(len(items), most, replace=False))]

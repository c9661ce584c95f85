"""Draws the unconnected pairs that a curator never records.

Each connection's response gets two false partners from its own surroundings: one at random, and
the more similar of two others. Random partners from anywhere would teach only the topic, and the
very nearest would teach that alike means unconnected.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from sail_core.distill.encoders import Floats
from sail_core.distill.folds import Indices, threads_of
from sail_core.distill.miners import Card

_REACH = 30
"""How many cards on either side of a card are its surroundings."""

_LOOKALIKES = 2


def draw_negatives(
    cards: Sequence[Card],
    sentences: Floats,
    *,
    links: Indices,
    folds: Indices,
    rng: np.random.Generator,
) -> Iterator[tuple[int, int]]:
    """Pairs of indices into `cards`, earlier then later. None of them leaves its fold."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for earlier, later in links.tolist():
        neighbours[earlier].add(later)
        neighbours[later].add(earlier)

    thread = threads_of(len(cards), links)

    def place(index: int) -> tuple[int, str, float]:
        at = cards[index].observed_at
        return folds[index], cards[index].collection, at.timestamp() if at else 0

    order = sorted(range(len(cards)), key=place)
    positions = np.argsort(order)
    for earlier, later in links.tolist():
        around = order[max(positions[later] - _REACH, 0) : positions[later] + _REACH + 1]
        others = [
            other
            for other in around
            if folds[other] == folds[later]
            and other not in neighbours[later]
            and cards[other].text not in (cards[earlier].text, cards[later].text)
        ]
        fellows = [o for o in others if cards[o].collection == cards[later].collection] or others
        # Cards of one thread, above all with a neighbour in common, may be connected unmarked.
        strangers = [o for o in fellows if neighbours[o].isdisjoint(neighbours[later])] or fellows
        strangers = [o for o in strangers if thread[o] != thread[later]] or strangers
        drawn = rng.permutation(strangers)[: 1 + _LOOKALIKES]
        if len(drawn):
            yield int(drawn[0]), later
        if len(rivals := drawn[1:]):
            yield int(rivals[np.argmax(sentences[rivals] @ sentences[later])]), later

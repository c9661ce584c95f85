"""Deals cards into folds, so that a linker is tested on rooms, topics or threads it never saw."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, depth_first_order

from sail_core.distill.miners import Card

Indices: TypeAlias = NDArray[np.intp]

FOLDS = 5
FEWEST_FOLDS = 3
"""One to fit on, one to choose by and one to report on."""

_DISTINCTIVE = 8
"""A text of this many words does not turn up twice by chance."""


@dataclass(frozen=True, kw_only=True)
class Split:
    """Each card's fold, and the kind of group that the folds keep whole."""

    folds: Indices
    unit: Literal["collections", "threads"]
    groups: int
    as_named: Indices | None = None
    """Folds by collection alone, if many collections had to be joined."""


def split(cards: Sequence[Card], edges: Indices, rng: np.random.Generator) -> Split:
    """Keep collections whole if there are enough of them, and otherwise threads.

    Groups that share a distinctive text count as one. If they did not, a linker could pass by
    remembering the text.
    """
    copies = _alike(
        card.text if len(card.text.split()) >= _DISTINCTIVE else index
        for index, card in enumerate(cards)
    )
    fellows = _alike(card.collection for card in cards)
    groups = threads_of(len(cards), edges, copies, fellows)
    sizes = np.bincount(groups)
    if len(sizes) >= FEWEST_FOLDS and sizes.max() <= 0.7 * len(cards):
        names, named = np.unique(fellows[:, 0], return_inverse=True)
        folds = _deal(groups, rng)
        as_named = _deal(named, rng) if len(sizes) < 0.9 * len(names) else None
        return Split(folds=folds, unit="collections", groups=len(sizes), as_named=as_named)
    threads = _pieces(len(cards), edges, copies)
    return Split(folds=_deal(threads, rng), unit="threads", groups=int(threads.max()) + 1)


def threads_of(size: int, *edges: Indices) -> Indices:
    """A number for each card, shared by those that a path of edges joins."""
    _, labels = connected_components(_graph(size, *edges), directed=False)
    return np.asarray(labels, np.intp)


def _alike(keys: Iterable[Hashable]) -> Indices:
    """An edge to each card from the first card with the same key."""
    first: dict[Hashable, int] = {}
    return np.array([(first.setdefault(key, index), index) for index, key in enumerate(keys)])


def _graph(size: int, *edges: Indices) -> csr_array:
    sources, targets = np.vstack(edges).T
    return coo_array((np.ones(len(sources)), (sources, targets)), shape=(size, size)).tocsr()


def _pieces(size: int, *edges: Indices) -> Indices:
    """Threads, with large ones cut up, since a curator's whole graph is often one thread."""
    graph, threads = _graph(size, *edges), threads_of(size, *edges)
    count = threads.max() + 1
    most = max(len(threads) // FOLDS + 1, 6)
    for large in np.flatnonzero(np.bincount(threads) > most):
        # A depth-first walk keeps neighbours together, so few links cross a cut.
        start = int(np.argmax(threads == large))
        walk, _ = depth_first_order(graph, start, directed=False)
        for piece in np.array_split(walk, -(-len(walk) // most))[1:]:
            threads[piece] = count
            count += 1
    return threads


def _deal(groups: Indices, rng: np.random.Generator) -> Indices:
    """Largest group first, each to the smallest fold so far."""
    sizes = np.bincount(groups)
    loads = np.zeros(np.clip(len(groups) // 8, FEWEST_FOLDS, FOLDS), np.intp)
    folds = np.empty(len(sizes), np.intp)
    for group in np.lexsort((rng.random(len(sizes)), -sizes)):
        folds[group] = loads.argmin()
        loads[folds[group]] += sizes[group]
    return folds[groups]

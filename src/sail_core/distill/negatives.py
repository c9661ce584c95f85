"""Draws the unconnected pairs that a curator never records.

Each connection's response gets three false partners from its own surroundings: two at random, and
a look-alike, the more similar of two others. Partners from anywhere would teach only the topic,
and the very nearest would teach that alike means unconnected.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from sail_core.distill.folds import Indices, threads_of
from sail_core.distill.miners import Card
from sail_core.readers.encoder import Floats

_REACH = 30
"""How many cards on either side of a card are its surroundings."""

_AT_RANDOM, _RIVALS = 2, 2


def draw_negatives(
    cards: Sequence[Card],
    sentences: Floats,
    *,
    links: Indices,
    folds: Indices,
    rng: np.random.Generator,
) -> Iterator[tuple[tuple[int, int], bool]]:
    """Indices into `cards` within one fold, earlier then later, and whether they look alike."""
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
        drawn = rng.permutation(strangers).tolist()
        for other in drawn[:_AT_RANDOM]:
            yield (other, later), False
        if rivals := drawn[_AT_RANDOM:][:_RIVALS]:
            yield (rivals[np.argmax(sentences[rivals] @ sentences[later])], later), True

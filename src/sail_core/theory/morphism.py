"""Maps between theories of moves, along which what was learned can travel.

A fiber may be renamed, merged with others, or split. It may not be split *and* have a part
merged with another fiber, because that is what carrying a move across fibers means.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Generic, TypeVar

from sail_core.errors import UsageError
from sail_core.theory.fibration import Theory
from sail_core.theory.moves import AnyMove, wire

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)
N_co = TypeVar("N_co", bound=AnyMove, covariant=True)
M = TypeVar("M", bound=AnyMove)
N = TypeVar("N", bound=AnyMove)


class Morphism(Generic[M_co, N_co]):
    """Sends each move of `source` to a move of `target`. One that crosses fibers is refused.

    `moves` is a function, or a mapping of the moves that change. A move that the mapping leaves
    out goes to the target's move with the same wire names.
    """

    def __init__(
        self,
        *,
        source: Theory[M_co],
        target: Theory[N_co],
        moves: Mapping[M_co, N_co] | Callable[[M_co], N_co] = MappingProxyType({}),
    ) -> None:
        self.source = source
        self.target = target
        send = moves if callable(moves) else _completed(moves, source, target).__getitem__
        self._images: dict[AnyMove, N_co] = {move: send(move) for move in source.moves}
        for move, image in self._images.items():
            if image not in target.moves:
                raise UsageError(f"{_name(move)} goes to {image!r}, not a move of {target.name}")
        _refuse_crossings(self._images)

    def __call__(self, move: AnyMove) -> N_co:
        if move not in self._images:
            raise UsageError(f"{move!r} is not a move of {self.source.name}")
        return self._images[move]

    def then(self, after: Morphism[AnyMove, N]) -> Morphism[M_co, N]:
        """The composite, this one first. A merge and then a split can cross, and is refused."""
        return Morphism(source=self.source, target=after.target, moves=lambda m: after(self(m)))

    def push(self, counts: Mapping[M, float]) -> dict[N_co, float]:
        """Counts for the target's moves. Those of merged moves add up, so nothing is lost."""
        pushed: dict[N_co, float] = {}
        for move, count in counts.items():
            pushed[self(move)] = pushed.get(self(move), 0) + count
        return pushed


def _completed(changes: Mapping[M, N], source: Theory[M], target: Theory[N]) -> dict[M, N]:
    for move in changes:
        if move not in source.moves:
            raise UsageError(f"{move!r} is not a move of {source.name}")
    namesakes = {wire(move): move for move in target.moves}
    for move in source.moves:
        if move not in changes and wire(move) not in namesakes:
            raise UsageError(f"{target.name} has no {_name(move)}; say which move it becomes")
    return {m: changes[m] if m in changes else namesakes[wire(m)] for m in source.moves}


def _refuse_crossings(images: Mapping[AnyMove, AnyMove]) -> None:
    routes = {move: (move.role.value, image.role.value) for move, image in images.items()}
    traffic = Counter(routes.values())
    exits = Counter(start for start, _ in traffic)
    entries = Counter(end for _, end in traffic)
    crossing = [move for move, (start, end) in routes.items() if exits[start] > 1 < entries[end]]
    if crossing:
        # Blame a move that changes its role's name, and of those the one with least company.
        move = min(crossing, key=lambda m: (routes[m][0] == routes[m][1], traffic[routes[m]]))
        raise UsageError(
            f"{_name(move)} crosses fibers: it goes to {_name(images[move])}, "
            "apart from the rest of its own fiber and among the moves of another"
        )


def _name(move: AnyMove) -> str:
    return "/".join(wire(move))

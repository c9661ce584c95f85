"""PersonaHint(m : Move): the mined archetype that a move resembles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec import Struct

from sail_core.theory import SAIL_THEORY, AnyMove, wire

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)

_PRIOR = 5
"""How many cards it takes for an arm's own evidence to weigh as much as its role's."""


@dataclass(frozen=True, kw_only=True)
class PersonaHint(Generic[M_co]):
    """A `PersonaHint[AskerMove]` does not type-check as a `PersonaHint[DiscourseMove]`."""

    move: M_co
    archetype: str
    lift: float
    """How many times more often than usual that archetype's cards land on the move."""
    stability: float

    def __str__(self) -> str:
        """The hint as a sentence for a language model's prompt."""
        return f"Take the manner of a member of the group who {self.archetype}."


class StoredHint(Struct, frozen=True, kw_only=True):
    role: str
    arm: str
    archetype: str
    lift: float
    stability: float


def fit_hints(
    landed: Mapping[tuple[str, float], Sequence[tuple[str, str]]],
) -> Iterator[StoredHint]:
    """A hint for each move, from where the cards of each (archetype, stability) landed."""
    moves = {archetype: Counter(cards) for archetype, cards in landed.items()}
    everyone = sum(moves.values(), Counter())

    def lift(own: Counter[tuple[str, str]], role: str, arm: str) -> float:
        share = own.total() / everyone.total()
        fiber = [move for move in everyone if move[0] == role]
        seen, expected = sum(own[m] for m in fiber), share * sum(everyone[m] for m in fiber)
        for_role = (seen + 1) / (expected + 1)
        return (own[role, arm] + _PRIOR * for_role) / (share * everyone[role, arm] + _PRIOR)

    for role, arm in map(wire, SAIL_THEORY.moves if moves else ()):
        best, (name, stability) = max((lift(own, role, arm), key) for key, own in moves.items())
        yield StoredHint(
            role=role, arm=arm, archetype=name, lift=round(best, 3), stability=stability
        )

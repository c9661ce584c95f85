"""The six laws, as values.

A law looks at one case and yields each way in which it is broken there. `Fiber` and `Theory` apply
the first three to themselves when they are built. The other three speak of a running judge, and
`sail_core.testing` makes their cases by driving one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from sail_core.errors import UsageError
from sail_core.theory.moves import AnyMove, wire
from sail_core.theory.state import RoomState, Thresholds

if TYPE_CHECKING:
    from sail_core.theory.fibration import Fiber, Theory

C = TypeVar("C")

History: TypeAlias = Sequence[tuple[AnyMove, float]]
"""Moves played, with their rewards."""

Learner: TypeAlias = Callable[[Enum, History], object]
"""A role's posterior and next draws after a history, as any value that can be compared."""


@dataclass(frozen=True)
class Law(Generic[C]):
    """A named statement, and the search for its counterexamples in a case."""

    name: str
    statement: str
    violations: Callable[[C], Iterator[str]]

    def refuse(self, violations: Iterable[str]) -> None:
        """Raise a `UsageError` for the first of these violations, if there is one."""
        for violation in violations:
            raise UsageError(f"{violation}. This breaks the law {self.name}: {self.statement}")


@dataclass(frozen=True, kw_only=True)
class Case:
    """One point at which to try a law of a theory."""

    theory: Theory[AnyMove]
    state: RoomState
    limits: Thresholds
    history: History
    learner: Learner


@dataclass(frozen=True, kw_only=True)
class Exposure:
    """What a judge had to keep to itself in one chat, and all that it let out."""

    withheld: Collection[str]
    """Words that occur only in withheld messages."""
    shown: Mapping[str, str]
    """The text of each scene, turn, transcript and event, under a name that says which it is."""


@dataclass(frozen=True, kw_only=True)
class Twins:
    """One turn, followed by the same replies, under both sides of the coin."""

    spoken: object
    """Whether the turn counted, when its window closed and what it scored, if it was spoken."""
    held: object
    """The same, if it was held."""


def overlaps(roles: Sequence[Enum], state: RoomState, limits: Thresholds) -> Iterator[str]:
    """Law 1, given the roles whose guards hold."""
    if len(roles) > 1:
        names = " and ".join(role.value for role in roles)
        yield f"{names} fire together in {state} under {limits}"


def misdeclarations(theory: Theory[AnyMove]) -> Iterator[str]:
    """Law 2."""
    actual = {fiber.role: fiber.profile for fiber in theory.fibers}
    for role in {**theory.profile, **actual}:
        if actual.get(role) != theory.profile.get(role):
            yield f"{role.value} has the profile {actual.get(role)}, not {theory.profile.get(role)}"


def crossings(fiber: Fiber[AnyMove]) -> Iterator[str]:
    """Law 3, for a fiber's moves."""
    names = [wire(move) for move in fiber.moves]
    for move in fiber.moves:
        if move.role is not fiber.role:
            yield f"{move} lies in the fiber of {fiber.role.value}"
        elif names.count(wire(move)) > 1:
            yield f"{move} shares its wire names with another move"


def strays(fiber: Fiber[AnyMove], override: AnyMove | None) -> Iterator[str]:
    """Law 3, for what a fiber's schedule returned."""
    if override is not None and override not in fiber.scheduled:
        yield f"the schedule of {fiber.role.value} plays {override}, which it does not own"


def _overlapping_guards(case: Case) -> Iterator[str]:
    guards = case.theory.guards.items()
    holding = [role for role, guard in guards if guard(case.state, case.limits)]
    return overlaps(holding, case.state, case.limits)


def _crossed_fibers(case: Case) -> Iterator[str]:
    for fiber in case.theory.fibers:
        yield from crossings(fiber)
        yield from strays(fiber, fiber.schedule(case.state, case.limits))


def _shared_learning(case: Case) -> Iterator[str]:
    for fiber in case.theory.fibers:
        own = [(move, reward) for move, reward in case.history if move.role is fiber.role]
        if case.learner(fiber.role, case.history) != case.learner(fiber.role, own):
            yield f"what {fiber.role.value} learned or drew depends on another role's history"


def _leaks(case: Exposure) -> Iterator[str]:
    for place, text in case.shown.items():
        for word in case.withheld:
            if word.casefold() in text.casefold():
                yield f"the withheld word {word!r} reached {place}"


def _unequal_twins(case: Twins) -> Iterator[str]:
    if case.spoken != case.held:
        yield f"a turn came to {case.spoken} when spoken, but to {case.held} when held"


EXCLUSIVE_GUARDS: Law[Case] = Law(
    "exclusive-guards", "At most one guard holds in any state.", _overlapping_guards
)
DECLARED_PROFILE: Law[Case] = Law(
    "declared-profile",
    "Each fiber has the declared number of sampled and scheduled moves.",
    lambda case: misdeclarations(case.theory),
)
DISJOINT_FIBERS: Law[Case] = Law(
    "disjoint-fibers",
    "Fibers are disjoint, and nothing carries a move across them.",
    _crossed_fibers,
)
BLOCK_DIAGONAL: Law[Case] = Law(
    "block-diagonal",
    "A fiber's posterior and draws depend only on its own history.",
    _shared_learning,
)
NOTHING_WITHHELD: Law[Exposure] = Law(
    "nothing-withheld",
    "A message that is screened out, forgotten or by someone who opted out reaches no turn.",
    _leaks,
)
COIN_ONLY_SPEAKS: Law[Twins] = Law(
    "coin-only-speaks",
    "Whether a turn counts, its window and its score do not depend on whether it was held.",
    _unequal_twins,
)

LAWS = (EXCLUSIVE_GUARDS, DECLARED_PROFILE, DISJOINT_FIBERS, BLOCK_DIAGONAL)
"""Laws 1 to 4, which every theory obeys."""
JUDGE_LAWS = (NOTHING_WITHHELD, COIN_ONLY_SPEAKS)
"""Laws 5 and 6, which the judge obeys with any playbook."""

"""The four laws, as values. They hold for SAIL and for every extension of it.

A law looks at one `Case` and yields each way in which it is broken there. Supplying the cases
is left to a test framework: see `sail_core.testing`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from sail_core.theory.fibration import Theory
from sail_core.theory.moves import AnyMove, wire
from sail_core.theory.state import RoomState, Thresholds

History: TypeAlias = Sequence[tuple[AnyMove, float]]
"""Moves played, with their rewards."""

Learner: TypeAlias = Callable[[Enum, History], object]
"""A role's posterior and next draw after a history, as any value that can be compared."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """One point at which to try a law."""

    theory: Theory[AnyMove]
    state: RoomState
    limits: Thresholds
    history: History
    learner: Learner


@dataclass(frozen=True)
class Law:
    """A named statement, and the search for its counterexamples in a case."""

    name: str
    statement: str
    violations: Callable[[Case], Iterator[str]]


def _overlapping_guards(case: Case) -> Iterator[str]:
    guards = case.theory.guards
    holding = [role.value for role, guard in guards.items() if guard(case.state, case.limits)]
    if len(holding) > 1:
        yield f"{' and '.join(holding)} fire together in {case.state} under {case.limits}"


def _undeclared_profile(case: Case) -> Iterator[str]:
    declared = case.theory.profile
    actual = {fiber.role: fiber.profile for fiber in case.theory.fibers}
    for role in {**declared, **actual}:
        if actual.get(role) != declared.get(role):
            yield f"{role.value} has the profile {actual.get(role)}, not {declared.get(role)}"


def _crossings(case: Case) -> Iterator[str]:
    names = [wire(move) for move in case.theory.moves]
    for fiber in case.theory.fibers:
        for move in fiber.moves:
            if move.role is not fiber.role:
                yield f"{move} lies in the fiber of {fiber.role.value}"
            elif names.count(wire(move)) > 1:
                yield f"{move} shares its wire names with another move"
            elif case.theory.decode(*wire(move)) != move:
                yield f"{move} decodes as another move"
        override = fiber.schedule(case.state, case.limits)
        if override is not None and override not in fiber.scheduled:
            yield f"the schedule of {fiber.role.value} plays {override}, which it does not own"


def _leaks(case: Case) -> Iterator[str]:
    for fiber in case.theory.fibers:
        own = [(move, reward) for move, reward in case.history if move.role is fiber.role]
        if case.learner(fiber.role, case.history) != case.learner(fiber.role, own):
            yield f"what {fiber.role.value} learned depends on another role's rewards"


EXCLUSIVE_GUARDS = Law(
    "exclusive-guards", "At most one guard holds in any state.", _overlapping_guards
)
DECLARED_PROFILE = Law(
    "declared-profile",
    "Each fiber has the declared number of sampled and scheduled moves.",
    _undeclared_profile,
)
DISJOINT_FIBERS = Law(
    "disjoint-fibers", "Fibers are disjoint, and nothing carries a move across them.", _crossings
)
BLOCK_DIAGONAL = Law(
    "block-diagonal",
    "A fiber's posterior and draws depend only on its own history.",
    _leaks,
)
LAWS = (EXCLUSIVE_GUARDS, DECLARED_PROFILE, DISJOINT_FIBERS, BLOCK_DIAGONAL)

"""A theory of moves: fibers of arms over roles, and a guard for each role.

An unlawful theory cannot run. What is finite is checked when a `Fiber` or a `Theory` is built.
Guards and schedules are functions of any state, so they are tried on a grid of states then, and
their answers are checked again each time that they are used.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Generic, Literal, Never, TypeAlias, TypeVar

from sail_core.errors import InputError, UsageError
from sail_core.theory import laws
from sail_core.theory.moves import AnyMove, MoveOf
from sail_core.theory.state import SMALL_LIMITS, RoomState, Thresholds, state_grid

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)
N = TypeVar("N", bound=AnyMove)
R = TypeVar("R", bound=Enum)

Guard: TypeAlias = Callable[[RoomState, Thresholds], bool]
Place: TypeAlias = Literal["over", "under"]

_NoInfer: TypeAlias = R | Callable[[R], Never]
"""An `R` that mypy checks only after it has inferred `R` from the other arguments.

It leaves arguments that mention a callable for a second pass. With a plain `R` it would widen two
different roles to `Enum`, and accept them.
"""

_COUNTS = (0, 1, 2, 1000)
"""On both sides of `SMALL_LIMITS`, and of any threshold that a guard has written into it."""


def _never(state: RoomState, limits: Thresholds) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Fiber(Generic[M_co]):
    """One role's moves: those that its bandit draws, and those that only its schedule plays."""

    role: Enum
    sampled: tuple[M_co, ...]
    scheduled: tuple[M_co, ...] = ()
    schedule: Callable[[RoomState, Thresholds], M_co | None] = _never

    if TYPE_CHECKING:
        # The generated constructor, with types that tie `role` to the role of every move.
        def __init__(
            self,
            *,
            role: _NoInfer[R],
            sampled: tuple[MoveOf[R, M_co], ...],
            scheduled: tuple[MoveOf[R, M_co], ...] = (),
            schedule: Callable[[RoomState, Thresholds], M_co | None] = _never,
        ) -> None: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "sampled", tuple(self.sampled))
        object.__setattr__(self, "scheduled", tuple(self.scheduled))
        _require_name("a role", self.role)
        if not self.moves:
            raise UsageError(f"the fiber of {self.role.value} has no moves")
        for move in self.moves:
            for part in ("role", "arm"):
                _require_name(f"the {part} of {move!r}", getattr(move, part, None))
            if not isinstance(move, Hashable):
                raise UsageError(f"{move!r} must be hashable: make it a frozen dataclass")
        laws.DISJOINT_FIBERS.refuse(laws.crossings(self))
        for state in state_grid(_COUNTS):
            self.candidates(state, SMALL_LIMITS)

    @property
    def moves(self) -> tuple[M_co, ...]:
        return self.sampled + self.scheduled

    @property
    def profile(self) -> tuple[int, int]:
        """How many moves are sampled, and how many scheduled."""
        return len(self.sampled), len(self.scheduled)

    def candidates(self, state: RoomState, limits: Thresholds) -> tuple[M_co, ...]:
        """What a fire may play: the scheduled override alone, or else any sampled move."""
        override = self.schedule(state, limits)
        laws.DISJOINT_FIBERS.refuse(laws.strays(self, override))
        return self.sampled if override is None else (override,)


@dataclass(frozen=True, kw_only=True)
class Theory(Generic[M_co]):
    """The formal part of a playbook. Building one that breaks a law raises `UsageError`."""

    name: str
    fibers: tuple[Fiber[M_co], ...]
    guards: Mapping[Enum, Guard]
    profile: Mapping[Enum, tuple[int, int]]
    """The declared number of sampled and scheduled moves for each role."""

    def __post_init__(self) -> None:
        # Copies, so that changing what was passed in cannot undo these checks.
        object.__setattr__(self, "fibers", tuple(self.fibers))
        object.__setattr__(self, "guards", dict(self.guards))
        object.__setattr__(self, "profile", dict(self.profile))
        roles = [fiber.role for fiber in self.fibers]
        names = [role.value for role in roles]
        for role in roles:
            if names.count(role.value) > 1:
                raise UsageError(f"{self.name} already has a role named {role.value!r}")
            if not callable(self.guards.get(role)):
                raise UsageError(f"{self.name} has no guard for {role.value}")
        for role in (*self.guards, *self.profile):
            if role not in roles:
                raise UsageError(f"{self.name} has a guard or profile for {role!r}, but no fiber")
        laws.DECLARED_PROFILE.refuse(laws.misdeclarations(self))
        for state in state_grid(_COUNTS, names):
            self.firing(state, SMALL_LIMITS)

    @property
    def moves(self) -> tuple[M_co, ...]:
        return tuple(move for fiber in self.fibers for move in fiber.moves)

    def firing(self, state: RoomState, limits: Thresholds) -> Fiber[M_co] | None:
        """The fiber whose guard holds. Silence is `None`, and not a role."""
        holding = [fiber for fiber in self.fibers if self.guards[fiber.role](state, limits)]
        laws.EXCLUSIVE_GUARDS.refuse(laws.overlaps([each.role for each in holding], state, limits))
        return holding[0] if holding else None

    def fiber(self, role: str) -> Fiber[M_co]:
        """The fiber over the role with this wire name."""
        for fiber in self.fibers:
            if fiber.role.value == role:
                return fiber
        roles = ", ".join(fiber.role.value for fiber in self.fibers)
        raise InputError(f"{role!r} is not a role of {self.name}; its roles are {roles}")

    def decode(self, role: str, arm: str) -> M_co:
        """The move with these wire names. An arm is looked up in its role's fiber only."""
        moves = self.fiber(role).moves
        for move in moves:
            if move.arm.value == arm:
                return move
        arms = ", ".join(move.arm.value for move in moves)
        raise InputError(f"{arm!r} is not an arm of {role}; its arms are {arms}")

    def extend(self, fiber: Fiber[N], *, place: Place) -> Theory[M_co | N]:
        """Add a role that wants to fire whenever it is in `RoomState.triggered`.

        Whichever side goes under conjoins the negation of the other's guards, as driver-intro
        does, so the guards stay exclusive without depending on their order.
        """
        name = fiber.role.value

        def triggered(state: RoomState, limits: Thresholds) -> bool:
            return name in state.triggered

        guards = dict(self.guards)
        if place == "over":
            guards = {role: _unless(guard, triggered) for role, guard in guards.items()}
            guards[fiber.role] = triggered
        elif place == "under":
            guards[fiber.role] = _unless(triggered, *guards.values())
        else:
            raise UsageError(f"place must be 'over' or 'under', not {place!r}")
        return Theory(
            name=self.name,
            fibers=(*self.fibers, fiber),
            guards=guards,
            profile={**self.profile, fiber.role: fiber.profile},
        )


def _require_name(what: str, member: object) -> None:
    if not (isinstance(member, Enum) and isinstance(member.value, str) and member.value):
        raise UsageError(f"{what} must be an enum member whose value is its name, not {member!r}")


def _unless(guard: Guard, *rivals: Guard) -> Guard:
    def yielding(state: RoomState, limits: Thresholds) -> bool:
        return guard(state, limits) and not any(rival(state, limits) for rival in rivals)

    return yielding

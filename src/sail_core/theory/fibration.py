"""A theory of moves: fibers of arms over roles, and a guard for each role."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Generic, Literal, TypeAlias, TypeVar

from sail_core.errors import InputError, UsageError
from sail_core.theory.moves import AnyMove
from sail_core.theory.state import RoomState, Thresholds

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)
N = TypeVar("N", bound=AnyMove)

Guard: TypeAlias = Callable[[RoomState, Thresholds], bool]
Place: TypeAlias = Literal["over", "under"]


def _never(state: RoomState, limits: Thresholds) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Fiber(Generic[M_co]):
    """One role's moves: those that its bandit draws, and those that only its schedule plays."""

    role: Enum
    sampled: tuple[M_co, ...]
    scheduled: tuple[M_co, ...] = ()
    schedule: Callable[[RoomState, Thresholds], M_co | None] = _never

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
        return self.sampled if override is None else (override,)


@dataclass(frozen=True, kw_only=True)
class Theory(Generic[M_co]):
    """The formal part of a playbook. `sail_core.theory.LAWS` says what makes one lawful."""

    name: str
    fibers: tuple[Fiber[M_co], ...]
    guards: Mapping[Enum, Guard]
    profile: Mapping[Enum, tuple[int, int]]
    """The declared number of sampled and scheduled moves for each role."""

    @property
    def moves(self) -> tuple[M_co, ...]:
        return tuple(move for fiber in self.fibers for move in fiber.moves)

    def firing(self, state: RoomState, limits: Thresholds) -> Fiber[M_co] | None:
        """The fiber whose guard holds. Silence is `None`, and not a role."""
        for fiber in self.fibers:
            if self.guards[fiber.role](state, limits):
                return fiber
        return None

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
        if any(role.value == name for role in self.guards):
            raise UsageError(f"{self.name} already has a role named {name!r}")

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


def _unless(guard: Guard, *rivals: Guard) -> Guard:
    def yielding(state: RoomState, limits: Thresholds) -> bool:
        return guard(state, limits) and not any(rival(state, limits) for rival in rivals)

    return yielding

"""Theories of moves to test with: made up, extended and deliberately broken."""

from copy import copy
from dataclasses import dataclass
from enum import Enum

from sail_core.theory import SAIL_THEORY, Fiber, Role, Theory

ASKER, DRIVER = SAIL_THEORY.fibers


@dataclass(frozen=True)
class PlainMove:
    role: Enum
    arm: Enum


def fiber(role, arms):
    """A fiber from wire names, with the arms separated by spaces."""
    member = Enum("Role", {"ROLE": role}).ROLE
    arms = Enum("Arm", {arm: arm for arm in arms.split()})
    return Fiber(role=member, sampled=tuple(PlainMove(member, arm) for arm in arms))


def theory(name, **fibers):
    result = Theory(name=name, fibers=(), guards={}, profile={})
    for role, arms in fibers.items():
        result = result.extend(fiber(role, arms), place="under")
    return result


def forced(record, **changes):
    """A changed copy that has skipped the constructor's checks, so that it can break a law."""
    changed = copy(record)
    vars(changed).update(changes)
    return changed


def with_guard(role, guard):
    return forced(SAIL_THEORY, guards={**SAIL_THEORY.guards, role: guard})


def with_asker(**changes):
    return forced(SAIL_THEORY, fibers=(forced(ASKER, **changes), DRIVER))


EXTENDED = SAIL_THEORY.extend(fiber("greeter", "welcome orient"), place="over").extend(
    fiber("minder", "recall welcome"), place="under"
)

NO_SIDE_CONDITION = with_guard(
    Role.DISCOURSE_DRIVER, lambda state, limits: state.msgs_since_reply >= limits.speak_every
)
SCHEDULED_ARM_SAMPLED = with_asker(sampled=ASKER.moves, scheduled=(), schedule=DRIVER.schedule)
MOVE_IN_WRONG_FIBER = with_asker(sampled=(*ASKER.sampled[:2], DRIVER.sampled[0]))
SCHEDULE_PLAYS_DRIVER = with_asker(schedule=lambda state, limits: DRIVER.sampled[0])

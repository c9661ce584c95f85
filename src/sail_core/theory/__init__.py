"""Roles, arms, moves, guards and laws. Pure, and on the standard library alone."""

from sail_core.theory.distribution import Dist
from sail_core.theory.fibration import Fiber, Guard, Place, Theory
from sail_core.theory.laws import (
    BLOCK_DIAGONAL,
    COIN_ONLY_SPEAKS,
    DECLARED_PROFILE,
    DISJOINT_FIBERS,
    EXCLUSIVE_GUARDS,
    JUDGE_LAWS,
    LAWS,
    NOTHING_WITHHELD,
    Case,
    Exposure,
    Law,
    Twins,
)
from sail_core.theory.morphism import Morphism
from sail_core.theory.moves import (
    AnyMove,
    AskerArm,
    AskerMove,
    DiscourseArm,
    DiscourseMove,
    Move,
    Role,
    wire,
)
from sail_core.theory.sail import (
    SAIL_THEORY,
    asker_guard,
    decode_move,
    driver_guard,
    fires,
    scheduled_arm,
)
from sail_core.theory.state import RoomState, Thresholds

__all__ = [
    "BLOCK_DIAGONAL",
    "COIN_ONLY_SPEAKS",
    "DECLARED_PROFILE",
    "DISJOINT_FIBERS",
    "EXCLUSIVE_GUARDS",
    "JUDGE_LAWS",
    "LAWS",
    "NOTHING_WITHHELD",
    "SAIL_THEORY",
    "AnyMove",
    "AskerArm",
    "AskerMove",
    "Case",
    "DiscourseArm",
    "DiscourseMove",
    "Dist",
    "Exposure",
    "Fiber",
    "Guard",
    "Law",
    "Morphism",
    "Move",
    "Place",
    "Role",
    "RoomState",
    "Theory",
    "Thresholds",
    "Twins",
    "asker_guard",
    "decode_move",
    "driver_guard",
    "fires",
    "scheduled_arm",
    "wire",
]

"""SAIL's inference rules, one function each.

Each guard is total and carries its own side condition, so that the asker wins ties follows
from the guards and not from the order in which they are tried.
"""

from sail_core.theory.fibration import Fiber, Theory
from sail_core.theory.moves import AskerArm, AskerMove, DiscourseArm, DiscourseMove, Move, Role
from sail_core.theory.state import RoomState, Thresholds


def asker_guard(state: RoomState, limits: Thresholds) -> bool:
    """asker-intro: nobody has asked anything for a while."""
    return state.msgs_since_question >= limits.ask_after_no_question


def driver_guard(state: RoomState, limits: Thresholds) -> bool:
    """driver-intro: people are asking, and the bot has been quiet for a while."""
    return (
        state.msgs_since_question < limits.ask_after_no_question
        and state.msgs_since_reply >= limits.speak_every
    )


def scheduled_arm(state: RoomState, limits: Thresholds) -> AskerArm | None:
    """scheduled-override: every Nth asker fire is a desirable difficulty."""
    due = state.asker_fire_count % limits.desirable_difficulty_every == 0
    return AskerArm.DESIRABLE_DIFFICULTY if asker_guard(state, limits) and due else None


def _scheduled_move(state: RoomState, limits: Thresholds) -> AskerMove | None:
    arm = scheduled_arm(state, limits)
    return None if arm is None else AskerMove(arm=arm)


SAIL_THEORY: Theory[Move] = Theory(
    name="SAIL",
    fibers=(
        Fiber(
            role=Role.ASKER,
            sampled=(
                AskerMove(arm=AskerArm.GENERATION_EFFECT),
                AskerMove(arm=AskerArm.RETRIEVAL_PRACTICE),
                AskerMove(arm=AskerArm.METACOGNITIVE_CALIBRATION),
            ),
            scheduled=(AskerMove(arm=AskerArm.DESIRABLE_DIFFICULTY),),
            schedule=_scheduled_move,
        ),
        Fiber(
            role=Role.DISCOURSE_DRIVER,
            sampled=tuple(DiscourseMove(arm=arm) for arm in DiscourseArm),
        ),
    ),
    guards={Role.ASKER: asker_guard, Role.DISCOURSE_DRIVER: driver_guard},
    profile={Role.ASKER: (3, 1), Role.DISCOURSE_DRIVER: (3, 0)},
)


def fires(state: RoomState, limits: Thresholds) -> Role | None:
    """The role whose guard holds, or `None` for silence."""
    fiber = SAIL_THEORY.firing(state, limits)
    return None if fiber is None else Role(fiber.role)


def decode_move(role: str, arm: str) -> Move:
    """One of SAIL's seven moves, from its wire names."""
    return SAIL_THEORY.decode(role, arm)

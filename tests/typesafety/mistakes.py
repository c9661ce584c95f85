"""Wrong programs. Each line that ends in `# error` must fail to type-check, and no other."""

from typing import assert_never, assert_type

from sail_core import (
    SAIL,
    AskerArm,
    AskerMove,
    DiscourseArm,
    DiscourseMove,
    Judge,
    Move,
    Role,
    Turn,
)
from sail_core.judge import ENGLISH_WORDING, Playbook, Scene, Tactic, tactic
from sail_core.rewards import Claim, Score, proxies
from sail_core.roles import GreeterMove, GreeterRole, greeter
from sail_core.theory import AnyMove

extended = SAIL.extend(greeter())
assert_type(Judge(), Judge[Move])
assert_type(Judge(extended, seed=1), Judge[Move | GreeterMove])
widened: Playbook[AnyMove] = extended
narrowed: Playbook[Move] = extended  # error

AskerMove(arm=AskerArm.RETRIEVAL_PRACTICE)
AskerMove(arm=DiscourseArm.DIRECTION_MAINTENANCE)  # error


def every_role(turn: Turn[Move | GreeterMove]) -> None:
    match turn.move.role:
        case Role.ASKER | Role.DISCOURSE_DRIVER | GreeterRole.GREETER:
            pass
        case other:
            assert_never(other)


def a_forgotten_role(turn: Turn[Move | GreeterMove]) -> None:
    match turn.move:
        case AskerMove() | DiscourseMove():
            pass
        case other:
            assert_never(other)  # error


def a_missing_tactic(move: DiscourseMove) -> Tactic:  # error
    match move.arm:
        case DiscourseArm.MARKING_CRITICAL_FEATURES | DiscourseArm.DIRECTION_MAINTENANCE:
            return SAIL.tactics[move]


def asker_tactics(move: AskerMove) -> Tactic:
    return SAIL.tactics[move]


def find_claim(scene: Scene) -> Claim | None:
    return scene.claims[-1]


say = ENGLISH_WORDING[AskerArm.GENERATION_EFFECT]
tactic(find=find_claim, phrasing=say, proxy=proxies.STATED_CONFIDENCE)
tactic(find=find_claim, phrasing=say, proxy=proxies.RECALL)  # error
Playbook(SAIL.theory, asker_tactics)  # error
Score(value=1, reason="whatever someone typed")  # error

"""Wrong programs. Each line that ends in `# error` must fail to type-check, and no other.

Those that end in `# error in mypy` are beyond pyright.
"""

from dataclasses import replace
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
from sail_core.bandit import Bandit, Prior, Thompson
from sail_core.judge import ENGLISH_WORDING, Pacing, Playbook, Scene, Tactic, tactic
from sail_core.rewards import Claim, Score, proxies
from sail_core.roles import GreeterArm, GreeterMove, GreeterRole, greeter
from sail_core.theory import AnyMove, Fiber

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

ask = AskerMove(arm=AskerArm.GENERATION_EFFECT)
steer = DiscourseMove(arm=DiscourseArm.DIRECTION_MAINTENANCE)
greet = GreeterMove(arm=GreeterArm.ORIENTATION)
assert_type(Fiber(role=Role.ASKER, sampled=(ask,)), Fiber[AskerMove])
Fiber(role=Role.ASKER, sampled=(steer,))  # error in mypy
Fiber(role=GreeterRole.GREETER, sampled=(ask,))  # error in mypy
Fiber(role=Role.ASKER, sampled=(ask, steer))  # error in mypy
Fiber(role=Role.ASKER, sampled=(ask,), scheduled=(steer,))  # error in mypy
Fiber(role=Role.ASKER, sampled=(ask,), schedule=lambda state, limits: steer)  # error in mypy

replace(Pacing(), window=3)
replace(Pacing(), windw=3)  # error in mypy
Judge(hodl=0.5)  # error

Judge(priors={ask: Prior()})
Judge(extended, priors={greet: Prior()})
Judge(priors={greet: Prior()})  # error
Judge(priors={"generation-effect": Prior()})  # error

Bandit("ab", policy=Thompson())
Bandit("ab", policy="thompson")  # error


def a_misspelt_role(turn: Turn[Move]) -> bool:
    return turn.fired.role == "askr"  # error in mypy

"""SAIL, as an ordinary playbook."""

from typing import assert_never

from sail_core.errors import UsageError
from sail_core.judge.playbook.playbook import Playbook, Tactic, tactic
from sail_core.judge.playbook.sail import finding, lessons
from sail_core.judge.playbook.sail.wording import ENGLISH_WORDING, Wording
from sail_core.rewards import proxies
from sail_core.theory import SAIL_THEORY, AskerArm, DiscourseArm, Move


def sail(*, wording: Wording = ENGLISH_WORDING) -> Playbook[Move]:
    """SAIL's seven moves, in the language of your choice."""
    if missing := [move.arm.value for move in SAIL_THEORY.moves if move.arm not in wording]:
        raise UsageError(f"the wording has no phrasing for {', '.join(missing)}")

    def tactics(move: Move) -> Tactic:
        say = wording[move.arm]
        match move.arm:
            case AskerArm.GENERATION_EFFECT:
                return tactic(
                    find=finding.thesis_to_explain,
                    phrasing=say,
                    proxy=proxies.OWN_EXPLANATION,
                    mark=lessons.steering,
                )
            case AskerArm.RETRIEVAL_PRACTICE:
                return tactic(
                    find=finding.key_point,
                    phrasing=say,
                    proxy=proxies.RECALL,
                    cites=False,
                    mark=lambda point: point.note,
                    secret=lambda point: point.answer,
                )
            case AskerArm.METACOGNITIVE_CALIBRATION:
                return tactic(find=finding.belief, phrasing=say, proxy=proxies.STATED_CONFIDENCE)
            case AskerArm.DESIRABLE_DIFFICULTY:
                return tactic(
                    find=finding.thesis_to_test,
                    phrasing=say,
                    proxy=proxies.COUNTER_CASE,
                    mark=lessons.steering,
                )
            case DiscourseArm.MARKING_CRITICAL_FEATURES:
                return tactic(
                    find=finding.critical_feature, phrasing=say, proxy=proxies.FEATURE_UPTAKE
                )
            case DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM:
                return tactic(find=finding.two_options, phrasing=say, proxy=proxies.COMMITMENT)
            case DiscourseArm.DIRECTION_MAINTENANCE:
                return tactic(
                    find=finding.drifted_goal,
                    phrasing=say,
                    proxy=proxies.RETURN_TO_GOAL,
                    mark=lessons.steering,
                )
            case _:
                assert_never(move.arm)

    return Playbook(SAIL_THEORY, tactics)


SAIL = sail()

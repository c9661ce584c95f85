"""Each move under a plain name, and how it is doing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from sail_core.audit.findings import NEGLIGIBLE, Interval, Verdict
from sail_core.audit.lift import Lift
from sail_core.audit.report import Audit, RoleAudit
from sail_core.audit.telling.phrases import count, informative, listed
from sail_core.theory import AskerArm, DiscourseArm

MOST_MOVES = 21
"""How many moves a person is shown. Only a bot with many scopes has more."""

_NAMES: Mapping[str, str] = {
    AskerArm.GENERATION_EFFECT.value: "Ask for an explanation",
    AskerArm.RETRIEVAL_PRACTICE.value: "Quiz from memory",
    AskerArm.METACOGNITIVE_CALIBRATION.value: "Ask how sure they are",
    AskerArm.DESIRABLE_DIFFICULTY.value: "Ask for a counter-example",
    DiscourseArm.MARKING_CRITICAL_FEATURES.value: "Point out a key idea",
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM.value: "Narrow to two options",
    DiscourseArm.DIRECTION_MAINTENANCE.value: "Return to a question or topic",
}


class Tone(Enum):
    """How a finding should strike its reader, which sets its colour."""

    GOOD = "good"
    WARY = "wary"
    BAD = "bad"
    NEUTRAL = "neutral"


class Standing(Enum):
    """How a move is doing, with the alarm taken into account. The worst come first."""

    GAMED = "being gamed", Tone.BAD
    HARMS = "does harm", Tone.BAD
    NO_HELP = "does not help", Tone.WARY
    HELPS = "helps", Tone.GOOD
    UNKNOWN = "too early to tell", Tone.NEUTRAL

    def __init__(self, words: str, tone: Tone) -> None:
        self.words, self.tone = words, tone


class Move(NamedTuple):
    name: str
    standing: Standing
    arm: Lift

    @property
    def effect(self) -> Interval | None:
        """Its lift, if that is known well enough to show."""
        lift = self.arm.lift
        return (
            lift if informative(lift) or self.arm.verdict is not Verdict.NOT_ENOUGH_DATA else None
        )

    @property
    def is_rated(self) -> bool:
        return self.effect is not None or self.standing is not Standing.UNKNOWN


def plain_name(arm: str) -> str:
    """An arm from another playbook goes by its own name."""
    return _NAMES.get(arm) or arm.replace("-", " ").replace("_", " ").capitalize()


def quoted(arms: Iterable[str]) -> str:
    return listed(f"“{plain_name(arm)}”" for arm in arms)


def standing(role: RoleAudit, arm: Lift) -> Standing:
    if role.alarm and role.alarm.leader == arm.arm and arm.current:
        return Standing.GAMED
    if arm.verdict is Verdict.LIFTS:
        return Standing.HELPS
    if arm.verdict is Verdict.LOWERS:
        return Standing.HARMS
    return Standing.NO_HELP if arm.lift and arm.lift.high < NEGLIGIBLE else Standing.UNKNOWN


def moves(audit: Audit) -> list[Move]:
    """The moves in use, those that need attention first. Each scope's are listed apart."""
    found = [
        Move(plain_name(arm.arm) + f" ({role.scope})" * bool(role.scope), standing(role, arm), arm)
        for role in audit.roles
        for arm in role.arms
        if arm.current
    ]
    return sorted(found, key=lambda move: (list(Standing).index(move.standing), -move.arm.spoken))


def unlisted(listing: Sequence[Move]) -> Iterator[str]:
    """Sentences on the moves that get no row of their own."""
    young = [move for move in listing if not move.is_rated]
    if len(young) == len(listing):
        yield "No move has been tried often enough. Each takes longer to judge than the whole bot."
    elif young:
        yield f"Not tried often enough to judge: {listed(f'“{move.name}”' for move in young)}."
        yield "The bot seldom plays a move that has done poorly so far."
    if (more := len(listing) - len(young) - MOST_MOVES) > 0:
        yield f"The JSON output has {count(more, 'more move')}."

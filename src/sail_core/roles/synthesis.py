"""Hypothesis: naming the link between two people's points gets them talking to each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from typing import Literal

from sail_core.judge import Extension, Phrasing, Scene, Trigger, tactic
from sail_core.rewards import Claim, Goodhart, GoodhartMode, Line, Proxy, Score, Signals
from sail_core.theory import Fiber

_APART = 4
"""Closer than this, in messages, the second point is most likely an answer to the first."""


class SynthesizerRole(Enum):
    SYNTHESIZER = "synthesizer"


class SynthesizerArm(Enum):
    NAME_THE_CONNECTION = "name-the-connection"


@dataclass(frozen=True, kw_only=True)
class SynthesizerMove:
    role: Literal[SynthesizerRole.SYNTHESIZER] = SynthesizerRole.SYNTHESIZER
    arm: SynthesizerArm


@dataclass(frozen=True, kw_only=True)
class Pair:
    earlier: Claim
    later: Claim

    @property
    def sources(self) -> tuple[Line, ...]:
        return self.later.line, self.earlier.line


@dataclass(frozen=True, kw_only=True)
class Noticed:
    pair: Pair | None = None


def _engages(line: Line, other: Line) -> bool:
    return line.reply_to == other.id or other.author.casefold() in line.text.casefold()


def _unconnected(pair: Pair, scene: Scene) -> bool:
    """Since the first point, neither has answered or named the other."""
    first, second = pair.earlier.line, pair.later.line
    other = {first.author: second, second.author: first}
    since = [line for line in scene.lines if line.at >= first.at and line.author in other]
    return first.author != second.author and not any(_engages(ln, other[ln.author]) for ln in since)


class _Why(Enum):
    NEITHER = "neither person engaged with the other"
    ONE = "one of the two people engaged with the other"
    BOTH = "both people engaged with each other"


def _each_other(pair: Pair, replies: Sequence[Line], signals: Signals) -> Score:
    evidence = {}
    for own, other in ((pair.earlier, pair.later), (pair.later, pair.earlier)):
        theirs = signals.terms(other.text) - signals.terms(own.text)
        for reply in replies:
            if reply.author != own.line.author or signals.is_confused(reply.text):
                continue
            takes_up = theirs & signals.terms(reply.text) and signals.has_uptake(
                other.text, reply.text
            )
            if takes_up or _engages(reply, other.line):
                evidence[reply.author] = reply
    return Score(
        value=len(evidence) / 2,
        reason=list(_Why)[len(evidence)],
        evidence=tuple(evidence.values()),
    )


_PROXY = Proxy(
    name="mutual-engagement",
    version=1,
    construct="Building on a peer's idea",
    goodhart=Goodhart(
        mode=GoodhartMode.REGRESSIONAL,
        failure="Two people on one subject share words even when neither is listening.",
        defence="Only the other person's own terms, name or message count. The bot's do not.",
    ),
    focus=Pair,
    score=_each_other,
)
_PHRASING = Phrasing(
    templates=(
        "“{earlier.text}” and “{later.text}” look connected. How does one bear on the other?",
        "Two of you may be on to the same thing: “{earlier.text}” and “{later.text}”. Do they fit?",
    ),
    instruction="Name the link between the two quoted points, and ask how they fit together.",
)


def synthesizer(
    *, related: Callable[[str, str], bool] | None = None, phrasing: Phrasing = _PHRASING
) -> Extension[SynthesizerMove]:
    """Speaks when two people have made related points that nobody has connected.

    `related(earlier, later)` decides what is related. By default that is three shared terms.
    """

    def alike(earlier: str, later: str, signals: Signals) -> bool:
        if signals.is_echo(earlier, later):
            return False
        if related is not None:
            return related(earlier, later)
        first, second = signals.terms(earlier), signals.terms(later)
        return len(first & second) >= 3 and min(len(first - second), len(second - first)) >= 2

    def advance(noticed: Noticed, line: Line, scene: Scene) -> Noticed:
        if scene.claims and (later := scene.claims[-1]).line == line:
            distant = {each.id for each in scene.lines[:-_APART]}
            for earlier in reversed(scene.claims):
                pair = Pair(earlier=earlier, later=later)
                if (
                    earlier.line.id in distant
                    and _unconnected(pair, scene)
                    and alike(earlier.text, later.text, scene.signals)
                ):
                    return Noticed(pair=pair)
        return Noticed()

    trigger = Trigger(
        initial=Noticed(),
        advance=advance,
        guard=lambda noticed: noticed.pair is not None,
        expires=timedelta(minutes=3),
    )

    def find(scene: Scene) -> Pair | None:
        pair = trigger.latched(scene).pair
        return pair if pair is not None and _unconnected(pair, scene) else None

    move = SynthesizerMove(arm=SynthesizerArm.NAME_THE_CONNECTION)
    return Extension(
        fiber=Fiber(role=SynthesizerRole.SYNTHESIZER, sampled=(move,)),
        trigger=trigger,
        tactics=lambda move: tactic(find=find, phrasing=phrasing, proxy=_PROXY),
        place="over",
    )

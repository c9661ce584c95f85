"""Hypothesis: naming the link between two people's points gets them talking to each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from typing import Literal

from sail_core.judge import Extension, Phrasing, Scene, Trigger, tactic
from sail_core.rewards import Claim, Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.rewards.relations import contradicts, repeats, similarity, takes_up
from sail_core.theory import Fiber

_APART = 4
"""Closer than this, in messages, the second point is most likely an answer to the first."""
_RELATED, _CLEAR = 0.55, 0.25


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


def _each_other(pair: Pair, replies: Sequence[Line]) -> Score:
    evidence = {}
    for own, other in ((pair.earlier, pair.later), (pair.later, pair.earlier)):
        theirs = {*other.line.reading.gist.terms} - {*own.line.reading.gist.terms}
        for reply in replies:
            if reply.author != own.line.author or reply.reading.confused:
                continue
            borrows = not theirs.isdisjoint(reply.reading.gist.terms)
            builds = borrows and takes_up(other.line.reading, reply.reading)
            if builds or _engages(reply, other.line):
                evidence[reply.author] = reply
    return Score(
        value=len(evidence) / 2,
        reason=list(_Why)[len(evidence)],
        evidence=tuple(evidence.values()),
    )


_PROXY = Proxy(
    name="mutual-engagement",
    version=2,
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


def _close_in_meaning(earlier: Line, later: Line) -> bool:
    first, second = earlier.reading, later.reading
    are_clear = min(first.clarity, second.clarity) >= _CLEAR
    return are_clear and similarity(first, second) >= _RELATED and not contradicts(first, second)


def synthesizer(
    *, related: Callable[[Line, Line], bool] = _close_in_meaning, phrasing: Phrasing = _PHRASING
) -> Extension[SynthesizerMove]:
    """Speaks when two people have made related points that nobody has connected.

    `related(earlier, later)` decides which lines are related. By default both are clear claims,
    close in meaning and not in conflict. It runs under the room's lock, so it should run no model.
    """

    def advance(noticed: Noticed, line: Line, scene: Scene) -> Noticed:
        if scene.claims and (later := scene.claims[-1]).line == line:
            distant = {each.id for each in scene.lines[:-_APART]}
            for earlier in reversed(scene.claims):
                pair = Pair(earlier=earlier, later=later)
                if (
                    earlier.line.id in distant
                    and _unconnected(pair, scene)
                    and related(earlier.line, line)
                    and not repeats(earlier.line.reading, line.reading)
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

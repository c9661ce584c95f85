"""Hypothesis: a newcomer who is told where they are speaks again, and one who is quizzed leaves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum
from functools import reduce
from hashlib import blake2b
from typing import Literal

from sail_core.judge import Extension, Phrasing, Scene, Trigger, tactic
from sail_core.rewards import Goodhart, GoodhartMode, Line, Proxy, Score
from sail_core.theory import Fiber

_FILTER_BYTES = 4096


class GreeterRole(Enum):
    GREETER = "greeter"


class GreeterArm(Enum):
    ORIENTATION = "orientation"


@dataclass(frozen=True, kw_only=True)
class GreeterMove:
    role: Literal[GreeterRole.GREETER] = GreeterRole.GREETER
    arm: GreeterArm


@dataclass(frozen=True, kw_only=True)
class Roll:
    """Who has spoken, as a Bloom filter: it names nobody, and never takes a regular for new."""

    known: bytes = bytes(_FILTER_BYTES)
    since: datetime | None = None
    newcomer: bool = False


@dataclass(frozen=True, kw_only=True)
class Arrival:
    topic: str | None
    sources: tuple[Line, ...]


def _enrol(known: bytes, author: str) -> bytes:
    bits, digest = bytearray(known), blake2b(author.encode(), digest_size=6).digest()
    for start in (0, 2, 4):
        byte, bit = divmod(int.from_bytes(digest[start : start + 2]) % (8 * _FILTER_BYTES), 8)
        bits[byte] |= 1 << bit
    return bytes(bits)


def _arrival(scene: Scene) -> Arrival | None:
    return None if scene.cue is None else Arrival(topic=scene.topic, sources=(scene.cue,))


class _Why(Enum):
    STAYED = "the newcomer said something more"
    LEFT = "the newcomer said nothing more of substance"


def _stays(arrival: Arrival, replies: Sequence[Line]) -> Score:
    for reply in replies:
        theirs = reply.author == arrival.sources[0].author
        if theirs and len(reply.reading.gist.terms) >= 2 and not reply.reading.confused:
            return Score(value=1, reason=_Why.STAYED, evidence=(reply,))
    return Score(value=0, reason=_Why.LEFT)


_PROXY = Proxy(
    name="newcomer-stays",
    version=2,
    construct="Feeling able to take part",
    goodhart=Goodhart(
        mode=GoodhartMode.CAUSAL,
        failure="A greeting obliges an answer, whether or not its writer feels at home.",
        defence="A bare thank-you does not count.",
    ),
    focus=Arrival,
    score=_stays,
)
_PHRASING = Phrasing(
    templates=(
        "Welcome, if you're new here. Questions and half-formed ideas are both fine in this room.",
        "Welcome, if you're new here. We're working on {topic}. Join in whenever you like.",
    ),
    instruction="Welcome a newcomer and say what the room is for. Ask them nothing.",
)


def greeter(
    *,
    settle: timedelta = timedelta(days=7),
    regulars: Iterable[str] = (),
    phrasing: Phrasing = _PHRASING,
) -> Extension[GreeterMove]:
    """Gives someone's first message orientation, ahead of any question about it.

    Everyone is new to a bot that has just been installed. So it greets nobody until it has heard
    a room for `settle`, live or through `catch_up`, and never the authors in `regulars`.
    """

    def advance(roll: Roll, line: Line, scene: Scene) -> Roll:
        known, since = _enrol(roll.known, line.author), roll.since or line.at
        settled = line.at - since >= settle
        return Roll(known=known, since=since, newcomer=settled and known != roll.known)

    return Extension(
        fiber=Fiber(role=GreeterRole.GREETER, sampled=(GreeterMove(arm=GreeterArm.ORIENTATION),)),
        trigger=Trigger(
            initial=Roll(known=reduce(_enrol, regulars, Roll().known)),
            advance=advance,
            guard=lambda roll: roll.newcomer,
            expires=timedelta(minutes=5),
            fired=lambda roll: replace(roll, newcomer=False),
            erase=lambda roll, erasure: roll,
        ),
        tactics=lambda move: tactic(find=_arrival, phrasing=phrasing, proxy=_PROXY),
        place="over",
    )

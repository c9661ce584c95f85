"""Turns for a person to read: some that went well, and some that went badly."""

from collections.abc import Iterable, Set
from datetime import datetime
from heapq import nlargest

from msgspec import Struct

from sail_core.audit.ledger import Draw
from sail_core.audit.log import Log
from sail_core.judge.engine.events import Scored

_EACH = 3
_CONSIDERED = 500
"""Examples come from this many of the latest turns, and first from those that have their words."""


class Example(Struct, frozen=True, kw_only=True):
    """A turn to read. `Log.transcripts` has its words, unless they expired or were erased."""

    turn: str
    room: str
    at: datetime
    arm: str
    proxy_score: float
    reason: str
    """Why the proxy gave that score, in its own fixed words."""
    outside_score: float | None = None


def example(log: Log, draw: Draw, outside_score: float | None = None) -> Example:
    fired, scored = draw.fired, log.events[draw.closed]
    assert isinstance(scored, Scored)
    return Example(
        turn=fired.turn,
        room=fired.room,
        at=fired.at,
        arm=fired.arm,
        proxy_score=draw.rewards[fired.arm],
        reason=next(reward.reason for reward in scored.rewards if reward.arm == fired.arm),
        outside_score=outside_score,
    )


def varied(log: Log, ranked: Iterable[Example], count: int) -> tuple[Example, ...]:
    """The first few that differ in their words, with no move repeated while another is left out."""
    distinct: dict[tuple[str, int], Example] = {}
    for each in sorted(ranked, key=lambda each: each.turn not in log.transcripts):
        distinct.setdefault((each.arm, log.transcripts.fingerprint(each.turn)), each)
    readable = [each for each in distinct.values() if each.turn in log.transcripts]
    left, chosen = readable or list(distinct.values()), list[Example]()
    while left and len(chosen) < count:
        arms = {each.arm for each in chosen}
        chosen.append(next((each for each in left if each.arm not in arms), left[0]))
        left.remove(chosen[-1])
    return tuple(chosen)


def good_and_poor(
    log: Log, *, gamed: Set[str], shown: Set[str]
) -> tuple[tuple[Example, ...], tuple[Example, ...]]:
    """A high score for a `gamed` arm is not a good turn. Turns already `shown` are left out."""
    newest_first = reversed(list(log.draws.values()))  # So that `nlargest` has little to replace.
    heard = (draw for draw in newest_first if draw.heard and draw.fired.turn not in shown)
    latest = nlargest(_CONSIDERED, heard, key=lambda d: (d.fired.turn in log.transcripts, d.opened))
    turns = [example(log, draw) for draw in latest]
    good = [each for each in turns if each.proxy_score >= 0.5 and each.arm not in gamed]
    poor = [each for each in turns if each.proxy_score < 0.5]
    good.sort(key=lambda each: -each.proxy_score)
    poor.sort(key=lambda each: each.proxy_score)
    return varied(log, good, _EACH), varied(log, poor, _EACH)

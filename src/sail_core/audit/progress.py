"""How the trial is getting on: how much longer it may take, and where posts are failing."""

import math
from collections import defaultdict

from msgspec import Struct

from sail_core.audit.findings import NEGLIGIBLE, Verdict
from sail_core.audit.log import Log
from sail_core.audit.trial import Overall

_EFFORT = 1.4
"""The median trial ends when Σ p(1 − p), over its turns' chances of being held, is this / lift²."""

_USUAL_LIFT, _USUAL_WEIGHT = 0.2, 20.0
"""The lift that is planned for at first, and the Σ p(1 − p) at which the data count as much."""

_PACE_TURNS = 100
_LATEST_POSTS = 10


class Wait(Struct, frozen=True, kw_only=True):
    """A rough forecast of how long the overall verdict is away."""

    spoken: int
    """More spoken turns."""
    days: float | None
    """At the pace of the latest turns, if there have been enough to set one."""


class FailingRoom(Struct, frozen=True, kw_only=True):
    """A room in which the bot took back half or more of its latest turns."""

    room: str
    spoken: int
    retracted: int


def wait(log: Log, overall: Overall) -> Wait | None:
    """`None` if there is a verdict, or if none of the latest turns was left to a coin."""
    latest = list(log.draws.values())[-_PACE_TURNS:]
    fires = [draw.fired for draw in latest if draw.randomised]
    if overall.verdict is not Verdict.NOT_ENOUGH_DATA or not fires:
        return None
    done = sum(d.fired.hold * (1 - d.fired.hold) for d in log.draws.values() if d.rewards)
    seen = abs(overall.lift.estimate) if overall.lift else _USUAL_LIFT
    lift = (done * seen + _USUAL_WEIGHT * _USUAL_LIFT) / (done + _USUAL_WEIGHT)
    # A small lift ends sooner in "no lift" than in "lifts".
    gap = max(lift, NEGLIGIBLE - lift)
    hold = fires[-1].hold
    turns = max(_EFFORT / gap**2 - done, done / 3) / (hold * (1 - hold))
    span = (fires[-1].at - fires[0].at).total_seconds() / 86400
    # Invited turns and rooms' first turns are spoken too, though they bring the answer no nearer.
    exempt = sum(draw.fired.hold == 0 for draw in latest[1:]) / len(fires)
    return Wait(
        spoken=math.ceil(turns * (1 - hold + exempt)),
        days=turns * span / (len(fires) - 1) if len(fires) > 2 and span > 0 else None,
    )


def failing_rooms(log: Log) -> tuple[FailingRoom, ...]:
    """A bot retracts a turn that it could not post, so these are where it may lack permission."""
    posts: defaultdict[str, list[bool]] = defaultdict(list)
    for draw in log.draws.values():
        if not draw.fired.held:
            posts[draw.fired.room].append(draw.retracted)
    latest = ((room, retracted[-_LATEST_POSTS:]) for room, retracted in posts.items())
    return tuple(
        FailingRoom(room=room, spoken=len(retracted), retracted=sum(retracted))
        for room, retracted in latest
        if sum(retracted) >= max(2, len(retracted) / 2)
    )

"""Refuses a log that no judge could have written, before any figure is drawn from it."""

import math
from collections.abc import Iterator, Sequence
from datetime import MAXYEAR, MINYEAR, datetime

import msgspec

from sail_core.bandit import CustomPolicy
from sail_core.errors import InputError
from sail_core.judge.engine.events import Abandoned, Event, Fired, Outcome, Retracted, Scored

_ONCE = {Fired: "fires", Scored: "is scored", Retracted: "is retracted", Abandoned: "is abandoned"}


def require_sound(events: Sequence[Event]) -> None:
    """Raise an `InputError` for the first fault. A log may start partway through a turn."""
    seen: dict[type, set[str]] = {kind: set() for kind in _ONCE}
    for number, event in enumerate(events, start=1):
        if fault := next(_faults(event, seen), None):
            subject = f"turn {event.turn!r}" if event.turn else f"event {number}"
            raise InputError(f"{subject} {fault}")
        if type(event) in seen:
            seen[type(event)].add(event.turn)


def _faults(event: Event, seen: dict[type, set[str]]) -> Iterator[str]:
    if event.turn in seen.get(type(event), ()):
        yield f"{_ONCE[type(event)]} twice; was a line repeated, or were two logs joined?"
    try:
        msgspec.json.encode(event)
    except UnicodeEncodeError:
        yield "has a name that is not valid Unicode"
    yield from _bad_time(event.at)
    if isinstance(event, Fired):
        turn = event.turn
        if turn in seen[Scored] or turn in seen[Retracted] or turn in seen[Abandoned]:
            yield "ends before it fires; are the lines out of order?"
        yield from _bad_fire(event)
    elif isinstance(event, Outcome):
        yield from _bad_time(event.fired_at)
        if isinstance(event, Scored) and not event.rewards:
            yield "is scored with no reward"
        if not all(0 <= reward.value <= 1 for reward in event.rewards):
            yield "has a reward outside 0 to 1"
        if len({reward.arm for reward in event.rewards}) < len(event.rewards):
            yield "rewards one arm twice"


def _bad_time(at: datetime) -> Iterator[str]:
    if at.utcoffset() is None:
        yield "has a time with no zone"
    elif at.year in (MINYEAR, MAXYEAR) and at.utcoffset():
        yield "has a time at the very edge of the calendar"


def _bad_fire(fired: Fired) -> Iterator[str]:
    arms = {option.arm for option in fired.options}
    if fired.arm not in arms:
        yield f"played {fired.arm!r}, which was not an option"
    if len(arms) < len(fired.options):
        yield "offers one arm twice"
    if not 0 <= fired.hold <= 1:
        yield "has a chance of being held outside 0 to 1"
    if fired.hold == (not fired.held):
        yield f"was {'held' if fired.held else 'spoken'}, though it had no chance of that"
    if fired.half_life is not None and not 0 < fired.half_life < math.inf:
        yield "has a half-life that is not a positive number of seconds"
    if fired.number < 1:
        yield "has a decision number below 1"
    if isinstance(fired.policy, CustomPolicy):
        chances = fired.chances or ()
        if len(chances) != len(arms) or min(chances) < 0 or not abs(sum(chances) - 1) < 1e-6:
            yield "has a custom policy, and no chances that add up to 1 over its options"

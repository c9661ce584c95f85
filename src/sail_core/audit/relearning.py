"""Learns a log again, to check that each draw saw its own role's rewards and no others."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from sail_core.audit.ledger import Draw
from sail_core.audit.log import Log
from sail_core.bandit import Belief
from sail_core.judge.engine.events import Event, Fired, Key, Outcome, Scored
from sail_core.judge.engine.learning import Books, Tally

_IN_FLIGHT = 50
"""Rooms do not wait for one another, so a draw may miss other rooms' rewards this far back."""


def is_whole(draws: Sequence[Draw]) -> bool:
    """Whether the log starts at the start and skips nothing. A store may drop its oldest turns."""
    numbers = defaultdict[tuple[str, str], int](int)
    unfinished = set()
    for draw in draws:
        fired = draw.fired
        numbers[fired.room, fired.role] += 1
        if fired.number != numbers[fired.room, fired.role]:
            return False
        # Only an invitation can fire while a window is open, so that window's score is missing.
        if fired.hold and (fired.room, fired.thread) in unfinished:
            return False
        if draw.open:
            unfinished.add((fired.room, fired.thread))
    first = (option.belief for draw in draws[:1] for option in draw.fired.options)
    half_lives = {draw.fired.half_life for draw in draws}
    return len(half_lives) <= 1 and not any(each.successes or each.failures for each in first)


def misdirected(log: Log) -> Iterator[str]:
    """Turns whose rewards were booked to some other scope, role or arm than the fire's."""
    for event in log.events:
        if isinstance(event, Scored) and (draw := log.draws.get(event.turn)):
            fired = draw.fired
            due = {each.arm for each in fired.options} if fired.held else {fired.arm}
            booked = event.room, event.scope, event.role, event.held
            paid = {reward.arm for reward in event.rewards}
            if booked != (fired.room, fired.scope, fired.role, fired.held) or not paid <= due:
                yield event.turn


def unexplained(events: Sequence[Event]) -> Iterator[str]:
    """Turns that were drawn from other beliefs than their role's own rewards lead to."""
    half_life = next((event.half_life for event in events if isinstance(event, Fired)), None)
    books = Books()
    latest = defaultdict[tuple[str, Key], deque[Outcome]](lambda: deque(maxlen=_IN_FLIGHT))
    for event in events:
        books.add(event, half_life)
        if isinstance(event, Outcome):
            for reward in event.rewards:
                key = event.role, reward.arm, reward.proxy
                latest[event.scope, key].append(event)
        elif isinstance(event, Fired):
            learning = books.learning(event.scope, event.room)
            for option in event.options:
                key = event.role, option.arm, option.proxy
                tally = learning.tally(key, event.at, half_life)
                if not _explains(tally, option.belief, event.room, latest[event.scope, key]):
                    yield event.turn
                    break


def _explains(tally: Tally, logged: Belief, room: str, latest: Iterable[Outcome]) -> bool:
    """A draw in this room may have missed those of the `latest` outcomes that were elsewhere."""
    due = tally.belief(logged.prior, backgrounds=bool(logged.background))
    if due == logged:
        return True
    signs = Counter(outcome.sign for outcome in latest if outcome.room != room)
    added, removed = signs[1], signs[-1]
    drift = (added + removed) / (max(tally.turns(held=True) - added, 0) + 1)
    return (
        _between(logged.successes, due.successes - added, due.successes + removed)
        and _between(logged.failures, due.failures - added, due.failures + removed)
        and _between(logged.background, due.background - drift, due.background + drift)
    )


def _between(value: float, low: float, high: float) -> bool:
    return math.isclose(value, min(max(value, low), high), rel_tol=1e-9, abs_tol=1e-6)

"""Small pieces of wording that the whole report shares."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeGuard

from sail_core.audit.findings import Interval
from sail_core.audit.report import Audit, RoleAudit

TITLE = "Is the bot helping?"
DIGEST = "What people are stuck on"
MOCK = "Scores from a mock judge only try out the machinery. They say nothing about learning."
SHOWN = 6
"""How many of a long list a person is shown, such as the bandits of many scopes."""

_TOO_WIDE = 1.2
"""An interval wider than this rules out too little to be worth a reader's time."""

_UNITS = (("year", 365), ("month", 30), ("week", 7), ("day", 1), ("hour", 1 / 24))


def extent(audit: Audit) -> str:
    spoken, rooms = count(audit.turns - audit.held, "time"), count(audit.rooms, "room")
    held = f", and held back {count(audit.held, 'time')} for comparison" if audit.held else ""
    return f"The bot spoke {spoken} in {rooms}{held}."


def title(role: RoleAudit) -> str:
    return f"{role.role} in {role.scope}" if role.scope else role.role


def informative(value: Interval | None) -> TypeGuard[Interval]:
    return value is not None and value.high - value.low < _TOO_WIDE


def interval(value: Interval) -> str:
    return f"{value.estimate:+z.2f} ({value.low:+z.2f} to {value.high:+z.2f})"


def points(value: Interval, *, estimate: bool = True) -> str:
    """A lift on a scale of 100, which is how the plain parts of the report give scores."""
    span = f"between {100 * value.low:+z.0f} and {100 * value.high:+z.0f}"
    return f"{100 * value.estimate:+z.0f} points ({span})" if estimate else f"{span} points"


def figure(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:z.2f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def roughly(number: float) -> int:
    """To one figure below 100 and two above, since a forecast is no more exact than that."""
    return max(round(number), 1) if number < 10 else int(float(f"{number:.{1 + (number > 99)}g}"))


def duration(days: float) -> str:
    unit, length = next((each for each in _UNITS if days >= 2 * each[1]), _UNITS[-1])
    return count(roughly(days / length), unit)


def moment(at: datetime) -> str:
    return f"{at.day} {at:%b %Y, %H:%M %Z}"


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > SHOWN:
        distinct[SHOWN - 1 :] = [f"{len(distinct) - SHOWN + 1:,} more"]
    *rest, last = distinct
    return f"{', '.join(rest)} and {last}" if rest else last


def brief(sentences: Sequence[str]) -> tuple[str, ...]:
    rest = [f"And {len(sentences) - SHOWN:,} more."] if len(sentences) > SHOWN else []
    return (*sentences[:SHOWN], *rest)

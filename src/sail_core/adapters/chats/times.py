"""Times as files spell them. One that cannot be read raises a `ValueError`.

`python-dateutil` reads each distinct date once. The time of day is split off first, because it
changes on every line and comes with words for morning and evening that dateutil does not know.
"""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeAlias

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

_AM = (
    r"a\.?\s?m\.?|vorm\.|π\.μ\.|öö|da manhã|da madrugada|in the morning"
    r"|上午|早上|凌晨|清晨|午前|오전|ص"
)
_PM = (
    r"p\.?\s?m\.?|nachm\.|μ\.μ\.|ös|da tarde|da noite|in the afternoon|in the evening"
    r"|下午|中午|傍晚|晚上|午後|오후|م"
)
_HALF = f"(?i:{_AM}|{_PM})"
_AFTER_NOON = re.compile(_PM, re.IGNORECASE)

NUMERIC_DAY = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?"
"""A pattern for a date in figures, in any order."""

CLOCK = rf"(?:{_HALF}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?:\s?{_HALF}(?![a-zA-Z]))?"
"""A pattern for a time of day, by 12 or 24 hours."""

_FIGURES = re.compile(r"\d+")
_OFFSET = r"(?:UTC|GMT)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?"
_LOCAL = re.compile(
    rf"(?P<day>.{{6,40}}?)(?:(?:,?\s+(?:at |- )?|T)(?P<clock>{CLOCK})"
    rf"\s*(?:{_OFFSET}|(?P<zone>[A-Z]{{1,5}}|utc))?)?"
)
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)[./-] ?(\d\d?)[./-] ?(?:\d{4}|\d\d)(?!\d)")

_DEFAULTS = [datetime.combine(day, time()) for day in (date(2000, 1, 1), date(2004, 3, 2))]

_EARLIEST, _LATEST = 10**8, 10**10
"""Seconds since 1970 that can be a chat's time: from 1973 to 2286."""


class NoTimeError(ValueError):
    """A record has no time at all."""


class UnsettledError(ValueError):
    """A time has several readings, and only the caller can say which is meant."""


def instant(value: str | float, zone: tzinfo | None, order: DateOrder | None = None) -> datetime:
    """A date and time, or seconds or milliseconds since 1970, in UTC."""
    if value == "":
        raise NoTimeError("the time is missing")
    if not isinstance(value, str) or value.strip().replace(".", "", 1).isdecimal():
        if (seconds := float(value)) >= _LATEST:
            seconds /= 1000
        if _EARLIEST <= seconds < _LATEST:
            return datetime.fromtimestamp(seconds, UTC)
        raise ValueError(f"the time {value!r:.60} is not seconds or milliseconds since 1970")
    try:
        at = datetime.fromisoformat(value.strip().upper())
    except ValueError:
        at = _local(value.strip(), zone, order)
    if at.tzinfo is None:
        if zone is None:
            raise UnsettledError(
                f"the time {value!r} has no time zone: end it in Z or an offset, "
                "or give a timezone (--timezone)"
            )
        at = at.replace(tzinfo=zone)
    return at.astimezone(UTC)


def settle(stamps: Iterable[str], *, in_order: bool) -> DateOrder | None:
    """Whether a file puts the day or the month first, or `None` if its dates do not show it.

    The order under which fewer of its dates are impossible wins. Failing that, and if the file is
    `in_order` of time, so does the only order under which the dates never go back.
    """
    days = [found[0] for stamp in stamps if (found := _YEAR_LAST.search(stamp))]
    orders: tuple[DateOrder, ...] = ("dmy", "mdy")
    readings = {order: [at for day in days if (at := _parse(day, order))] for order in orders}
    most = max(map(len, readings.values()))
    fitting = [order for order in orders if len(readings[order]) == most]
    if len(fitting) > 1 and in_order:
        fitting = [o for o in fitting if all(a <= b for a, b in pairwise(readings[o]))]
    return fitting[0] if len(fitting) == 1 else None


def calendar_day(day: str, order: DateOrder | None) -> date:
    if order is None and _parse(day, "dmy") != _parse(day, "mdy"):
        raise UnsettledError(
            f"the dates do not settle whether {day!r} has its day or its month first; "
            "give date_order (--date-order) as dmy or mdy"
        )
    if found := _parse(day, order or "dmy"):
        return found
    raise ValueError(f"{day!r:.60} is not a date" + (f" in the order {order}" if order else ""))


@lru_cache(maxsize=4096)
def time_of_day(clock: str) -> time:
    """The time that a match of `CLOCK` names."""
    hour, minute, second, fraction, *_ = *_FIGURES.findall(clock), "0", "0"
    hours = int(hour)
    if hours <= 12 and any(map(str.isalpha, clock)):
        hours = hours % 12 + (12 if _AFTER_NOON.search(clock) else 0)
    try:
        return time(hours, int(minute), int(second), int(fraction[:6].ljust(6, "0")))
    except ValueError:
        raise ValueError(f"{clock!r} is not a time of day") from None


def _local(value: str, zone: tzinfo | None, order: DateOrder | None) -> datetime:
    if not (found := _LOCAL.fullmatch(value)):
        raise ValueError(f"the time {value!r:.60} is not a date and time")
    day = calendar_day(found["day"], order)
    at = datetime.combine(day, time_of_day(found["clock"] or "0:00"))
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return at.replace(tzinfo=timezone(offset if found["sign"] == "+" else -offset))
    if found["zone"] in ("Z", "UTC", "utc", "GMT"):
        return at.replace(tzinfo=UTC)
    if not found["zone"]:
        return at
    # CST is Chicago, Havana or Shanghai. Within one zone, it also tells a repeated hour apart.
    for fold in (0, 1):
        if (at := at.replace(tzinfo=zone, fold=fold)).tzname() == found["zone"]:
            return at
    raise UnsettledError(f"give the timezone (--timezone) that {found['zone']} stands for")


@lru_cache(maxsize=4096)
def _parse(day: str, order: DateOrder) -> date | None:
    from dateutil.parser import parse, parserinfo

    day = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), day)
    if re.fullmatch(NUMERIC_DAY, day):
        day = "/".join(_FIGURES.findall(day))
    figures = _YEAR_LAST.search(day)
    style = parserinfo(dayfirst=order == "dmy", yearfirst=order == "ymd") if figures else None
    try:
        # dateutil fills a missing part from its default, so a whole date is the same under both.
        one, other = (parse(day, style, default=default, ignoretz=True) for default in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if one != other or one.time() != time():
        return None
    # It also swaps the day and the month without a word when the order given is impossible.
    if figures and one.month != int(figures[1 if order == "mdy" else 2]):
        return None
    return one.date()

"""Names, texts and times as files spell them. What cannot be read raises a `ValueError`."""

import math
import unicodedata
from datetime import UTC, datetime, tzinfo
from typing import TypeAlias

Name: TypeAlias = str | int | float
"""An identifier as JSON may have it. A data frame turns 12 into 12.0, and a gap into NaN."""

_EARLIEST, _LATEST = 10**8, 10**10
"""Seconds since 1970 that can be a chat's time: from 1973 to 2286."""


def name(value: Name | None) -> str:
    """An identifier in one spelling, so that it matches itself. It is empty if there is none."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return text(str(value))


def text(value: str | None) -> str:
    """A text with its accents and spaces as keyboards type them, and no spaces around it."""
    return unicodedata.normalize("NFC", value or "").replace("\xa0", " ").strip()


def instant(value: str | float, timezone: tzinfo | None) -> datetime:
    """An ISO 8601 time, or seconds or milliseconds since 1970, in UTC."""
    if value == "":
        raise ValueError("the time is missing")
    if not isinstance(value, str) or value.strip().replace(".", "", 1).isdecimal():
        for seconds in (float(value), float(value) / 1000):
            if _EARLIEST <= seconds < _LATEST:
                return datetime.fromtimestamp(seconds, UTC)
        raise ValueError(f"the time {value!r:.60} is not seconds or milliseconds since 1970")
    try:
        at = datetime.fromisoformat(value.strip().upper().replace(" UTC", "Z"))
    except ValueError:
        raise ValueError(
            f"the time {value!r:.60} is not ISO 8601, such as 2026-01-31T14:05:00Z"
        ) from None
    if at.tzinfo is None:
        if timezone is None:
            raise ValueError(
                f"the time {value!r} has no time zone: end it in Z or an offset, or give a timezone"
            )
        at = at.replace(tzinfo=timezone)
    return at.astimezone(UTC)

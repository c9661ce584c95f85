"""A room's sense of time, which one wrong timestamp cannot ruin.

Time comes only from messages and ticks, and any of them can be wrong. A leap forward is believed
at once, because a room may really have been quiet for a week. But it stays in doubt until a second
time agrees, and a time from before the leap takes it back.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

NEVER = datetime.min.replace(tzinfo=UTC)

_LEAP = timedelta(hours=1)
_WILD = timedelta(days=366)


@dataclass(frozen=True, slots=True)
class Clock:
    """The latest time that a room has been told, in UTC."""

    now: datetime = NEVER
    before: datetime | None = None
    """Where it stood before its latest leap, while only one message or tick speaks for that."""
    fallback: datetime | None = None
    """Where it stood before a leap of years, which can be taken back however many have agreed."""

    def told(self, at: datetime) -> "Clock":
        """The clock after a new message or a tick with this time."""
        if at - self.now > _LEAP:
            return Clock(at, self.now, self.now if _is_wild(self.now, at) else self.fallback)
        if self.now - at <= _LEAP:
            return Clock(max(at, self.now), None, self.fallback)
        if self.before is not None and self.before - at <= _LEAP:
            fallback = None if self.fallback == self.before else self.fallback
            return Clock(self.before, None, fallback).told(at)
        if self.fallback is not None and abs(at - self.fallback) < _WILD < self.now - at:
            return Clock(self.fallback).told(at)
        return self  # It is only a late delivery.

    @property
    def trusted(self) -> datetime:
        """The time by which to do what cannot be undone, such as erasing old text."""
        return self.before if self.before and _is_wild(self.before, self.now) else self.now


def _is_wild(before: datetime, after: datetime) -> bool:
    return before != NEVER and after - before > _WILD

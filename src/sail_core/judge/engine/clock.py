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
    """Where it stood before a leap that can still be taken back."""
    doubted: bool = False
    """Only one message or tick speaks for the latest leap."""

    def told(self, at: datetime) -> "Clock":
        """The clock after a new message or a tick with this time."""
        # A leap of years can be taken back even after a second time has agreed with it.
        kept = self.before if self._is_wild else None
        if at - self.now > _LEAP:
            return Clock(at, kept or self.now, doubted=True)
        if self.now - at <= _LEAP:
            return Clock(max(at, self.now), kept)
        if self.before is not None and self.before - at <= _LEAP:
            return Clock(self.before).told(at)
        return self  # It is only a late delivery.

    @property
    def trusted(self) -> datetime:
        """The time by which to do what cannot be undone, such as erasing old text."""
        return self.before if self.before and self.doubted and self._is_wild else self.now

    @property
    def _is_wild(self) -> bool:
        return self.before is not None and self.before != NEVER and self.now - self.before > _WILD

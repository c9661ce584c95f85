"""What a room's owner decides."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import Enum
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sail_core.chat.message import require_name
from sail_core.errors import UsageError
from sail_core.theory import AnyMove, Thresholds
from sail_core.theory.state import require_count


def require_span(name: str, value: object, *, most: timedelta = timedelta(days=365)) -> None:
    """Refuse anything but a `timedelta` from zero to `most`."""
    if not isinstance(value, timedelta) or not timedelta() <= value <= most:
        raise UsageError(f"{name} must be a timedelta from 0 to {most.days} days, not {value!r}")


def require_share(name: str, value: object) -> None:
    """Refuse anything but `None` or a probability."""
    if not (value is None or (isinstance(value, int | float) and 0 <= value <= 1)):
        raise UsageError(f"{name} must be a probability between 0 and 1, not {value!r}")


class Mode(Enum):
    """Whether the judge speaks. It goes on listening in every mode."""

    LIVE = "live"
    SHADOW = "shadow"
    """It decides as usual but holds every turn, and so learns the room's background rates."""
    PAUSED = "paused"
    """It takes no turns at all."""


@dataclass(frozen=True, kw_only=True)
class Pacing:
    """When the guards may be consulted, and how long a turn waits for replies."""

    cooldown: timedelta = timedelta(seconds=600)
    cooldown_messages: int = 10
    after_question: int = 2
    """How many messages, the question included, the room gets before the bot may cut in."""
    window: int = 5
    """How many messages score a turn."""
    window_time: timedelta | None = None
    """How long to wait for them. By default this follows the pace of the room."""
    hush: timedelta = timedelta(hours=1)
    """How long to keep out of a conversation after distress or abuse in it."""
    back_off: timedelta = timedelta(hours=2)
    """How long to take no uninvited turn after someone tells the bot to stop."""
    quiet: timedelta = timedelta(minutes=15)
    """How long a conversation must be silent before its open question may be raised."""

    def __post_init__(self) -> None:
        for name in ("cooldown", "hush", "back_off", "quiet"):
            require_span(name, getattr(self, name))
        require_count("cooldown_messages", self.cooldown_messages)
        require_count("after_question", self.after_question)
        require_count("window", self.window, least=1)
        if self.window_time is not None:
            require_span("window_time", self.window_time)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """One room's settings, or the default for all of a judge's rooms."""

    topic: str | None = None
    """What the room is meant to be working on."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    pacing: Pacing = field(default_factory=Pacing)
    mode: Mode = Mode.LIVE
    quiet_hours: tuple[time, time] | None = None
    """From when until when to take no turns. It may cross midnight."""
    daily_cap: int | None = None
    """The most turns to speak in a day."""
    timezone: str = "UTC"
    """The IANA zone of the quiet hours and of the day."""
    hold: float | None = None
    """The share of this room's turns to hold back, in place of the judge's."""
    arms: Collection[Any] | None = None
    """The only arms to play, as enum members or wire names. They are kept as sorted names."""

    def __post_init__(self) -> None:
        if self.topic is not None:
            require_name("topic", self.topic)
        for name, kind in (("thresholds", Thresholds), ("pacing", Pacing), ("mode", Mode)):
            if not isinstance(value := getattr(self, name), kind):
                raise UsageError(f"{name} must be a {kind.__name__}, not {value!r}")
        match self.quiet_hours:
            case None | (time(tzinfo=None), time(tzinfo=None)):
                pass
            case _:
                raise UsageError("quiet_hours must be two times of day, with the zone in timezone")
        if self.daily_cap is not None:
            require_count("daily_cap", self.daily_cap)
        require_share("hold", self.hold)
        if self.arms is not None:
            if isinstance(self.arms, str) or not isinstance(self.arms, Collection):
                raise UsageError(f"arms must be a collection of arms, not {self.arms!r}")
            names = {str(arm.value if isinstance(arm, Enum) else arm) for arm in self.arms}
            object.__setattr__(self, "arms", tuple(sorted(names)))
        try:
            self.day(datetime.fromisoformat("2000-01-01T00:00Z"))
        except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
            raise UsageError(f"{self.timezone!r} is not an IANA time zone") from None

    def allows(self, move: AnyMove) -> bool:
        return self.arms is None or move.arm.value in self.arms

    def day(self, now: datetime) -> date:
        return self._local(now).date()

    def is_quiet(self, now: datetime) -> bool:
        if self.quiet_hours is None:
            return False
        start, end = self.quiet_hours
        hour = self._local(now).time()
        return start <= hour < end if start <= end else not end <= hour < start

    def _local(self, now: datetime) -> datetime:
        # The judge's times are in UTC already, so the default needs no zone database.
        plain = self.timezone == "UTC" or now.year == 1  # A room with no clock yet is in year 1.
        return now if plain else now.astimezone(ZoneInfo(self.timezone))


LESSON = Settings(
    thresholds=Thresholds(ask_after_no_question=4, speak_every=8),
    pacing=Pacing(
        cooldown=timedelta(seconds=90), cooldown_messages=6, window=4, hush=timedelta(minutes=20)
    ),
)
"""A livelier preset, for a room that has met in order to learn."""

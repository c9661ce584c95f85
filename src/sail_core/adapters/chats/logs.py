"""What the line-based formats share: entries of several lines, and clocks that lack a date."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import PurePath
from typing import TypeAlias

from sail_core.adapters.chats.fields import name
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.files import Source

UNDATED = date(2000, 1, 1)
"""The first day of a log that gives no date, in its lines or in its name."""

UNTIMED_GAP = timedelta(seconds=20)
"""How far apart lines without a time are set."""

DAY_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_./]?(\d\d)[-_./]?(\d\d)(?!\d)")

_RECORDING = re.compile(r"GMT(\d{8})-(\d{6})")
"""How Zoom names the files of a cloud recording."""

Entry: TypeAlias = tuple[re.Match[str], list[str]]
"""The line that opens a record, and the lines that continue it."""


def entries(
    lines: Iterable[str], opening: Callable[[str], re.Match[str] | None], ledger: Ledger
) -> list[tuple[int, Entry]]:
    """Each entry with the number of its first line. Lines above the first belong to nobody."""
    found: list[tuple[int, Entry]] = []
    more: list[str] = []
    for number, line in enumerate(lines, 1):
        if match := opening(line):
            found.append((number, (match, more := [])))
        elif found:
            more.append(line)
        elif line.strip():
            ledger.skip(Cause.NO_SPEAKER)
    return found


@dataclass(kw_only=True)
class Clock:
    """Turns times of day into instants, and notices midnight."""

    day: date
    zone: tzinfo
    latest: datetime | None = None

    def open_day(self, day: date) -> None:
        self.day, self.latest = day, None

    def read(self, clock: time) -> datetime:
        at = datetime.combine(self.day, clock, clock.tzinfo or self.zone).astimezone(UTC)
        # A step back of an hour or less is lag, or the end of summer time, and not midnight.
        if self.latest and at < self.latest and self.latest - at > timedelta(hours=1):
            self.open_day(self.day + timedelta(days=1))
            return self.read(clock)
        self.latest = at
        return at

    def tick(self) -> datetime:
        """The instant of a line that has no time."""
        self.latest = self.latest + UNTIMED_GAP if self.latest else self.read(time())
        return self.latest


def clock_for(source: Source, ledger: Ledger) -> Clock:
    """A clock set to the date in a file's name, or else in the names of its nearest folders."""
    parts = PurePath(str(source)).parts
    # A folder counts if it starts with the date, as Zoom's and 2026/01/15/ do.
    folders = [DAY_IN_NAME.match("/".join(parts[-depth:])) for depth in (2, 3, 4)]
    for found in filter(None, (DAY_IN_NAME.search(parts[-1]), *folders)):
        try:
            return Clock(day=date(*map(int, found.groups())), zone=ledger.timezone or UTC)
        except ValueError:
            continue
    return Clock(day=UNDATED, zone=ledger.timezone or UTC)


def recording_start(source: Source, ledger: Ledger) -> datetime:
    """The instant from which a recording's times count."""
    if found := _RECORDING.match(PurePath(str(source)).name):
        try:
            return datetime.fromisoformat(f"{found[1]}T{found[2]}Z")
        except ValueError:
            pass
    return clock_for(source, ledger).read(time())


def room_named(file: PurePath, ledger: Ledger, *, unless: tuple[str, ...] = ()) -> str:
    """The file's name, or that of its folder or zip if every export uses the same file name."""
    if file.stem not in unless:
        return name(file.stem)
    path = ledger.path.absolute()
    around = path.parent.name if path.name == file.name else path.name.removesuffix(".zip")
    return name(file.parent.name or around or file.stem)

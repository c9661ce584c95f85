"""Plain logs with one remark a line, as IRC clients and bouncers write them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path

from sail_core.adapters.chats.fields import instant, name, text
from sail_core.adapters.files import blame, read_lines
from sail_core.chat.message import Message

UNDATED = date(2000, 1, 1)
"""The first day of a log that gives no date, in its lines or in its name."""

UNTIMED_GAP = timedelta(seconds=20)
"""How far apart lines without a time are set."""

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_DAY = rf"(?P<month>{'|'.join(_MONTHS)}) +(?P<day>\d\d?)"

_STAMP = re.compile(
    rf"[\[(]?(?:(?P<date>\d{{4}}[-/.]\d\d[-/.]\d\d)[T ]|{_MONTH_DAY} )?"
    r"(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)(?:[ \u202f]?(?P<half>[AaPp])[Mm])?"
    r"(?P<zone>Z| ?[+-]\d\d:?\d\d)?[\])]?\s*"
)
_NEW_DAY = re.compile(
    r"(?:--- Log opened|--- Day changed|\*+ BEGIN LOGGING AT|Session (?:Start|Time):) "
    rf"\w+ {_MONTH_DAY} (?:[\d:]+ )?(?P<year>\d{{4}})"
)
_ANGLED = re.compile(r"<(?![-=])[ @+%~&]*([^<>\s][^<>]{0,63})>(?:\s(.*)|$)")
_TABBED = re.compile(r"[@+%~&]?([\w\[\\`^{|][^\t]{0,63})\t(.*)")
_COLON = re.compile(r"@?(\w[\w.'|-]{0,31}(?: [\w.'-]{1,32}){0,2}):\s(.*)")

_MISDATED = re.compile(r"[\[(]?(\d[\w/.:, -]{3,40})[\])]?\s*<[^<>]+>\s")

_COLOURS = re.compile(r"\x1b\[[\d;]*m|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f]")
_ADDRESSEE = re.compile(r"([^\s:,]+)[:,]")


@dataclass(kw_only=True)
class _Clock:
    """Turns stamps that may lack a date or a zone into instants."""

    day: date
    zone: tzinfo
    latest: datetime | None = None

    def open_day(self, notice: re.Match[str]) -> None:
        self.day, self.latest = _calendar_day(notice, int(notice["year"])), None

    def read(self, stamp: re.Match[str] | None) -> datetime:
        if stamp is None:
            start = datetime.combine(self.day, time(), self.zone).astimezone(UTC)
            self.latest = self.latest + UNTIMED_GAP if self.latest else start
            return self.latest
        if stamp["date"]:
            self.day = date.fromisoformat(re.sub("[/.]", "-", stamp["date"]))
        elif stamp["month"]:
            new_year = stamp["month"] == "Jan" and self.day.month == 12
            self.day = _calendar_day(stamp, self.day.year + new_year)
        at = self._today(stamp)
        # A step back of an hour or less is lag, or the end of summer time, and not midnight.
        turned = self.latest and self.latest - at > timedelta(hours=1)
        if turned and not (stamp["date"] or stamp["month"]):
            self.day += timedelta(days=1)
            at = self._today(stamp)
        self.latest = at
        return at

    def _today(self, stamp: re.Match[str]) -> datetime:
        hour = int(stamp["hour"])
        if stamp["half"]:
            hour = hour % 12 + (12 if stamp["half"] in "Pp" else 0)
        zone = (stamp["zone"] or "").strip()
        return instant(f"{self.day}T{hour:02}{stamp['rest']}{zone}", self.zone)


def dialect_of(lines: Sequence[str]) -> re.Pattern[str] | None:
    """How most of these lines mark their speaker. Only `<nick>` is sure enough without a time."""
    votes = dict.fromkeys((_ANGLED, _TABBED, _COLON), 0)
    for stamp, rest in map(_split, lines):
        if stamp:
            for dialect in votes:
                votes[dialect] += bool(dialect.match(rest))
        elif _ANGLED.match(rest) or _MISDATED.match(rest):
            votes[_ANGLED] += 1
    dialect = max(votes, key=votes.__getitem__)
    return dialect if votes[dialect] else None


def read(path: Path, timezone: tzinfo | None) -> Iterator[Message]:
    lines = [line for _, line in read_lines(path)]
    dialect = dialect_of(lines[:2000]) or _ANGLED
    clock = _Clock(day=_day_in(path.stem), zone=timezone or UTC)
    remarks: list[tuple[datetime, str, list[str]]] = []
    unfinished: list[str] = []
    for number, line in enumerate(lines, 1):
        stamp, rest = _split(line)
        with blame(path, number):
            if notice := _NEW_DAY.match(rest):
                clock.open_day(notice)
                unfinished = []
            elif (stamp or dialect is _ANGLED) and (remark := dialect.match(rest)):
                unfinished = [remark[2] or ""]
                remarks.append((clock.read(stamp), name(remark[1]), unfinished))
            elif not stamp and (odd := _MISDATED.match(rest)):
                raise ValueError(f"the time {odd[1]!r} is not like 14:05 or 2026-01-31 14:05")
            elif stamp or re.match(r"[-*=<]{2}|-!-|\* |Session \w+:", rest):
                unfinished = []  # A join, a part, an action or another notice.
            elif rest:
                unfinished.append(rest)

    nicks = {nick.casefold() for _, nick, _ in remarks}
    for number, (at, nick, parts) in enumerate(remarks, 1):
        words = text("\n".join(parts))
        if (addressee := _ADDRESSEE.match(words)) and addressee[1].casefold() in nicks:
            words = f"@{words}"
        with blame(path):
            message = Message(room=name(path.stem), id=str(number), author=nick, text=words, at=at)
        yield message


def _split(line: str) -> tuple[re.Match[str] | None, str]:
    """A line's time, if it has one, and the rest."""
    line = _COLOURS.sub("", line).strip()
    stamp = _STAMP.match(line)
    return stamp, line[stamp.end() :] if stamp else line


def _calendar_day(found: re.Match[str], year: int) -> date:
    return date(year, _MONTHS.index(found["month"]) + 1, int(found["day"]))


def _day_in(stem: str) -> date:
    found = re.search(r"(?<!\d)(?:19|20)\d\d-?\d\d-?\d\d(?!\d)", stem)
    try:
        return date.fromisoformat(found[0]) if found else UNDATED
    except ValueError:
        return UNDATED

"""Plain logs with one remark a line, as IRC clients, bouncers and messengers write them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import PurePosixPath

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger, NoSpeakerError
from sail_core.adapters.chats.logs import DAY_IN_NAME, Clock, clock_for
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import CLOCK, NUMERIC_DAY, DateOrder, calendar_day, time_of_day
from sail_core.adapters.files import Source
from sail_core.chat.message import Message, require_aware, require_name

_MONTH_DAY = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d\d?"
_STAMP = re.compile(
    rf"[\[(]?(?:(?P<date>{NUMERIC_DAY})(?:T|,? +|\t)"
    rf"|(?P<month>{_MONTH_DAY})(?:,? (?P<year>\d{{4}}))?,? )?"
    rf"(?P<clock>(?=\d\d?:){CLOCK})(?P<zone>Z| ?[+-]\d\d:?\d\d)?[\])]?\s*"
)
_NEW_DAY = re.compile(
    r"(?:--- Log opened|--- Day changed|\*+ BEGIN LOGGING AT|Session (?:Start|Time):) "
    rf"\w+ (?P<month>{_MONTH_DAY}) (?:[\d:]+ )?(?P<year>\d{{4}})"
)
_ANGLED = re.compile(r"<(?![-=])[ @+%~&]*([^<>\s][^<>]{0,63})>(?:\s(.*)|$)")
_TABBED = re.compile(r"[@+%~&]?([\w\[\\`^{|][^\t]{0,63})\t(.*)")
_COLON = re.compile(r"(?:[-–] )?@?([^\s<*=:-][^\t]{0,99}?):(?:\s(.*)|$)")

_ACTION = re.compile(r"\*\s|\*{3}\w")
_MARKED_NOTICE = re.compile(r"[-*=<]{2}|-!-|-\S+-\s|=!=|\*\s|Session \w+:")
_WORDED_NOTICE = re.compile(
    r"(?:(?!: ).){0,200}?\b(?:(?:entered|left|joined) the (?:room|chat|channel|conversation)"
    r"|has (?:joined|left|quit|signed o|(?:set|changed) the topic)|is now known as|The topic for)"
)

_COLOURS = re.compile(r"\x1b\[[\d;]*m|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f]")
_ADDRESSEE = re.compile(r"([^\s:,]+)[:,]")

_Line = tuple[re.Match[str] | None, str]
"""A line's time, if it has one, and the rest."""


@dataclass(slots=True)
class _Remark:
    at: datetime
    nick: str
    lines: list[str]


@dataclass(kw_only=True)
class _Log:
    """One file, read line by line."""

    dialect: re.Pattern[str]
    clock: Clock
    order: DateOrder | None
    unfinished: list[str] = field(default_factory=list)
    """The lines of the remark that a bare line would continue."""

    def read(self, line: _Line) -> _Remark | Cause | None:
        stamp, rest = line
        above, self.unfinished = self.unfinished, []
        if notice := _NEW_DAY.match(rest):
            self.clock.open_day(calendar_day(f"{notice['month']} {notice['year']}", None))
            return Cause.NOTICE
        if remark := _speech(self.dialect, line):
            at, nick = self._time(stamp), name(remark[1])
            require_name("author", nick)
            require_aware("at", at)
            self.unfinished = [remark[2] or ""]
            return _Remark(at, nick, self.unfinished)
        if _ACTION.match(rest):
            return Cause.ACTION
        if _MARKED_NOTICE.match(rest) or (stamp and _WORDED_NOTICE.match(rest)):
            return Cause.NOTICE
        if stamp or not above:
            raise NoSpeakerError("it names no speaker in the way that the other lines do")
        above.append(rest)
        self.unfinished = above
        return None

    def _time(self, stamp: re.Match[str] | None) -> datetime:
        if stamp is None:
            return self.clock.tick()
        day, month, year, hours, offset = stamp.groups()
        clock = time_of_day(hours)
        if offset:
            clock = time.fromisoformat(f"{clock}{offset.strip()}")
        if month:
            year = year or self.clock.day.year + (month[:3] == "Jan" and self.clock.day.month == 12)
            day = f"{month} {year}"
        if day:
            self.clock.open_day(calendar_day(day, self.order))
        return self.clock.read(clock)


def recognises(lines: Sequence[str]) -> bool:
    """A quiet day's log has nothing but notices."""
    return any(
        _ANGLED.match(rest)
        or _NEW_DAY.match(rest)
        or (stamp and any(form.match(rest) for form in (_TABBED, _COLON, _MARKED_NOTICE)))
        or (stamp and _WORDED_NOTICE.match(rest))
        for stamp, rest in map(_split, lines)
    )


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms: dict[str, list[_Remark]] = {}
    roster = Roster()
    whole = ledger.path in files.values()
    for file in sorted(files, key=lambda file: (clock_for(files[file], ledger).day, file)):
        room = name(file.stem) if whole else roster.call(*_channel(file, ledger))
        rooms.setdefault(room, []).extend(_remarks(files[file], ledger))
    # A client keeps its one-to-one conversations beside its channels, under the other's nick.
    channels = any("#" in room for room in rooms)
    for room, remarks in rooms.items():
        nicks = {remark.nick.casefold() for remark in remarks}
        private = channels and "#" not in room
        for number, remark in enumerate(remarks, 1):
            words = text("\n".join(remark.lines))
            if (addressee := _ADDRESSEE.match(words)) and addressee[1].casefold() in nicks:
                words = f"@{words}"
            yield Message(
                room=room,
                id=str(number),
                author=remark.nick,
                text=words,
                at=remark.at,
                private=private,
            )


def _remarks(source: Source, ledger: Ledger) -> Iterator[_Remark]:
    numbered = enumerate(map(_split, ledger.lines(source)), 1)
    lines = [(number, line) for number, line in numbered if any(line)]
    votes = Counter(
        {
            dialect: sum(bool(_speech(dialect, line)) for _, line in lines[:2000])
            for dialect in (_ANGLED, _TABBED, _COLON)
        }
    )
    dates = (stamp["date"] for _, (stamp, _) in lines if stamp and stamp["date"])
    log = _Log(
        dialect=votes.most_common(1)[0][0],
        clock=clock_for(source, ledger),
        order=ledger.order(dates, in_order=True),
    )
    return filter(None, ledger.sift(source, lines, log.read))


def _speech(dialect: re.Pattern[str], line: _Line) -> re.Match[str] | None:
    """The speaker and the words. Only `<nick>` is sure enough without a time."""
    stamp, rest = line
    if dialect is not _ANGLED and (not stamp or (dialect is _COLON and _WORDED_NOTICE.match(rest))):
        return None
    return dialect.match(rest)


def _split(line: str) -> _Line:
    line = _COLOURS.sub("", line).strip()
    stamp = _STAMP.match(line)
    return stamp, line[stamp.end() :] if stamp else line


def _channel(file: PurePosixPath, ledger: Ledger) -> tuple[str, str]:
    """What the daily logs of one room have in common, and that room's name."""
    undated = DAY_IN_NAME.sub("", str(file.with_suffix("")))
    parts = [word for part in undated.split("/") if (word := part.strip(" ._-"))]
    parts = parts or [ledger.path.absolute().name.removesuffix(".zip")]
    return "/".join(parts), parts[-1]

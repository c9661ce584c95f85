"""WebVTT transcripts. Teams names a speaker in a voice tag, and Zoom before a colon."""

import re
from collections.abc import Iterator
from datetime import timedelta
from html import unescape
from itertools import count

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger, NoSpeakerError
from sail_core.adapters.chats.logs import recording_start, room_named
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.chats.times import NoTimeError
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

# Teams leaves out leading zeros, which the standard asks for.
_TIME = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d\.\d{1,3})"
_CUE = re.compile(rf"^[^\S\n]*+{_TIME}[^\S\n]*+-->.*\n((?s:.+))", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_DASH = re.compile(r"-[^\S\n]?(?=<v[\s.])")
_TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|\d[\d:.]++)(?:[\s.][^<>]*+)?>")
_NAMED = re.compile(r"(?s)(?:>> ?)?([^\n]{1,100}?):\s(.*)")
_NOT_A_CUE = re.compile(r"\s*(?:NOTE|STYLE|REGION)\b")


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms = Roster()
    for file, source in files.items():
        yield from _read_transcript(source, rooms.call(str(file), room_named(file, ledger)), ledger)


def _read_transcript(source: Source, room: str, ledger: Ledger) -> Iterator[Message]:
    start, ids = recording_start(source, ledger), count(1)
    speeches = _by_tag if _VOICE.search(ledger.text(source)) else _by_colon

    def messages(block: str) -> list[Message] | Cause:
        if _NOT_A_CUE.match(block):
            return Cause.NOTICE
        if (cue := _CUE.search(block)) is None:
            raise NoTimeError("it is not a cue, with a line of times and then a text")
        hours, minutes, seconds, payload = cue.groups("0")
        at = start + timedelta(0, 3600 * int(hours) + 60 * int(minutes) + float(seconds))
        # A cue's lines are broken to fit a screen.
        return [
            Message(
                room=room,
                id=str(next(ids)),
                author=name(author),
                text=text(" ".join(words.split())),
                at=at,
            )
            for author, words in speeches(payload)
        ]

    for said in ledger.sift(source, _blocks(ledger.lines(source)), messages):
        yield from said


def _by_tag(payload: str) -> list[tuple[str, str]]:
    """Each speaker in a cue, with their words."""
    before, *parts = _VOICE.split(_DASH.sub("", payload))
    if not parts or (before and _plain(before).strip()):
        raise NoSpeakerError("the cue names no speaker")
    return [(unescape(parts[at]), _plain(parts[at + 1])) for at in range(0, len(parts), 2)]


def _by_colon(payload: str) -> list[tuple[str, str]]:
    if (named := _NAMED.match(_plain(payload).lstrip())) is None:
        raise NoSpeakerError("the cue names no speaker")
    return [(named[1], named[2])]


def _plain(marked: str) -> str:
    return unescape(_TAG.sub("", marked))


def _blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The runs of lines below the header, each with its line number and at most one cue."""
    block: list[str] = []
    first, timed, header = 0, False, False
    for number, line in enumerate((*lines, "\n"), 1):
        blank, times = line.isspace(), "-->" in line
        if block and (blank or (times and (timed or header))):
            if not header:
                yield first, "".join(block)
            block = []
        if blank:
            continue
        if not block:
            first, timed, header = number, False, line.lstrip().startswith("WEBVTT")
        timed = timed or times
        block.append(line)

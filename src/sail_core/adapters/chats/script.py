"""Lines of `name: text` with no times, as someone types them for `sail chat`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Cause, Ledger
from sail_core.adapters.chats.logs import UNTIMED_GAP, recording_start, room_named
from sail_core.adapters.chats.roster import Roster
from sail_core.adapters.files import Source
from sail_core.chat.message import Message

# `\w` leaves out the vowel signs of Indian scripts and of Thai.
_WORD = r"[\w\u0900-\u0e7f.'’-]++"
_NAME = re.compile(rf"(?=\w)({_WORD}(?: {_WORD}){{0,2}}(?: \([^()]{{1,30}}\))?):(?!//|\d)\s*")
_MENTION = re.compile(r"@sail\b", re.IGNORECASE)
_PREFIX = re.compile(r"^[!/]sail\b\s*", re.IGNORECASE)
_COMMAND = re.compile(r"/(?:[a-zA-Z]|$)")
_WAIT = re.compile(r"/wait(?: +([0-9]{1,3}))?")


@dataclass(frozen=True, slots=True)
class Remark:
    author: str
    text: str
    after_mention: str | None
    """The rest of the text, if it opens with `@sail`."""


class Script:
    """Reads lines in order. A line with no name is the last speaker's."""

    def __init__(self) -> None:
        self._author = "you"

    def read(self, line: str) -> Remark | timedelta | None:
        """What a line says, or how long it says to wait, or `None` if it is empty."""
        words = text(line)
        if named := _NAME.match(words):
            self._author, words = name(named[1][:100]), words[named.end() :]
        words = _PREFIX.sub("/", words)
        if wait := _WAIT.fullmatch(words):
            return timedelta(minutes=int(wait[1] or 10))
        mention = _MENTION.match(words)
        return Remark(self._author, words, mention and words[mention.end() :]) if words else None


def recognises(lines: Sequence[str]) -> bool:
    """At least half of the lines open with a name, leaving aside commands and empty lines."""
    said = [line for line in map(text, lines) if line and not line.startswith(("/", "!"))]
    return 0 < len(said) <= 2 * sum(bool(_NAME.match(line)) for line in said)


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    rooms = Roster()
    for file, source in files.items():
        yield from _read_script(source, rooms.call(str(file), room_named(file, ledger)), ledger)


def _read_script(source: Source, room: str, ledger: Ledger) -> Iterator[Message]:
    script, at = Script(), recording_start(source, ledger)

    def message(numbered: tuple[int, str]) -> Message | Cause:
        nonlocal at
        number, line = numbered
        said = script.read(line)
        if isinstance(said, timedelta):
            at += said
            return Cause.COMMAND
        if said is None:
            return Cause.EMPTY
        at += UNTIMED_GAP
        if _COMMAND.match(said.text):
            return Cause.COMMAND
        to_bot = said.after_mention is not None
        return Message(
            room=room, id=str(number), author=said.author, text=said.text, at=at, to_bot=to_bot
        )

    lines = (each for each in enumerate(ledger.lines(source), 1) if not each[1].isspace())
    return ledger.sift(source, ((each[0], each) for each in lines), message)

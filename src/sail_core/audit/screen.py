"""The only way in which an audit reaches people's words.

A judge screens each message before it keeps it. Transcripts from a format 1 store were kept before
there was a screen, and an export does not say whether there was one. Those pass through the default
reader here, when they are first needed.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from sail_core.judge.engine.events import Transcript
from sail_core.judge.engine.room import Room
from sail_core.judge.transcripts import is_read, reread
from sail_core.readers import Reader, default_reader
from sail_core.readers.screening import screen


class Screened(Mapping[str, Transcript]):
    """Transcripts by turn id, without anything that the screen withholds."""

    def __init__(self, transcripts: Iterable[Transcript]) -> None:
        self._stored = {each.turn: each for each in transcripts}
        self._screened: dict[str, Transcript] = {}

    def __getitem__(self, turn: str) -> Transcript:
        stored = self._stored[turn]
        if (stored.lines or stored.draft) and is_read(stored):
            return stored
        if turn not in self._screened:
            self._screened[turn] = _screen(stored, default_reader())
        return self._screened[turn]

    def __contains__(self, turn: object) -> bool:
        return turn in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    def fingerprint(self, turn: str) -> int:
        """A number that two turns share if they had the same replies or, failing any, wording."""
        if (stored := self._stored.get(turn)) is None:
            return hash(turn)
        return hash(frozenset(line.text for line in stored.replies) or stored.said)


def screened_room(room: Room) -> Room:
    """A room without its latest messages, if no judge with a screen has read them yet."""
    lines = (line for each in room.conversations.values() for line in each.lines)
    return room if all(line.reading.reader for line in lines) else Room(name=room.name)


def _screen(stored: Transcript, reader: Reader) -> Transcript:
    screened = reread(stored, reader)
    # A template's calm words around a quotation could carry it past the reader.
    said = filter(None, (stored.said, *re.findall("“(.+?)”", stored.said or "")))
    passes = not any(screen(reader, None, part).withheld for part in said)
    if passes and screened and len(screened.context) == len(stored.context):
        return screened
    # The bot's words and the foci may quote a withheld line. The replies are kept all the same,
    # because whether an outside judge gets to see them must not depend on the coin.
    wordless = replace(stored, said=None, draft=None, foci={})
    return reread(wordless, reader) or replace(wordless, context=(), replies=())

"""The native format: records with `Message`'s field names, one a line or in one array."""

from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path

from msgspec import Struct

from sail_core.adapters.chats.fields import Name, instant, name, text
from sail_core.adapters.files import blame, read_json, read_json_lines
from sail_core.chat.message import Message


class Record(Struct, frozen=True, kw_only=True):
    """A message as a program or a spreadsheet wrote it down."""

    room: Name
    id: Name
    author: Name
    text: Name | None
    at: str | float
    is_bot: bool | None = None
    reply_to: Name | None = None
    thread: Name | None = None
    to_bot: bool | None = None
    edited: bool | None = None
    private: bool | None = None

    def message(self, timezone: tzinfo | None) -> Message:
        return Message(
            room=name(self.room),
            id=name(self.id),
            author=name(self.author),
            text=text(self.text) if isinstance(self.text, str) else name(self.text),
            at=instant(self.at, timezone),
            is_bot=bool(self.is_bot),
            reply_to=name(self.reply_to) or None,
            thread=name(self.thread) or None,
            to_bot=bool(self.to_bot),
            edited=bool(self.edited),
            private=bool(self.private),
        )


def read_lines(path: Path, timezone: tzinfo | None) -> Iterator[Message]:
    for line, record in read_json_lines(path, Record):
        with blame(path, line):
            message = record.message(timezone)
        yield message


def read_array(path: Path, timezone: tzinfo | None) -> Iterator[Message]:
    for number, record in enumerate(read_json(path, list[Record]), 1):
        with blame(f"{path}, message {number}"):
            message = record.message(timezone)
        yield message

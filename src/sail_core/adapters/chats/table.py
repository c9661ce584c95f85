"""CSV with a header: `Message`'s field names, or the names that other programs give them."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from operator import attrgetter
from pathlib import Path

from sail_core.adapters.chats.fields import instant, name, text
from sail_core.adapters.files import blame, read_csv
from sail_core.chat.message import Message

# Where a table has several of a field's names, the earliest here is used.
_AUTHOR = ("author", "speaker", "sender", "from", "username", "user_name", "user", "nick", "name")
_TEXT = ("text", "content", "message", "body")
_AT = ("at", "timestamp", "datetime", "created_at", "sent_at", "ts", "time", "date")
_ROOM = ("room", "channel", "chat", "conversation", "room_id", "channel_id", "chat_id")
_ID = ("id", "message_id")
_THREAD = ("thread", "thread_id")

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def read(path: Path, timezone: tzinfo | None) -> Iterator[Message]:
    messages: list[Message] = []
    for line, row in read_csv(path, required=(_AUTHOR, _TEXT, _AT)):
        with blame(path, line):
            message = Message(
                room=name(_cell(row, _ROOM, absent=path.stem)),
                id=_id(_cell(row, _ID, absent=str(len(messages) + 1))),
                author=name(_cell(row, _AUTHOR)),
                text=text(_cell(row, _TEXT)),
                at=instant(_time(row), timezone),
                is_bot=_flag(row, "is_bot"),
                reply_to=_id(row.get("reply_to", "")) or None,
                thread=_id(_cell(row, _THREAD)) or None,
                to_bot=_flag(row, "to_bot"),
                edited=_flag(row, "edited"),
                private=_flag(row, "private"),
            )
        messages.append(message)
    # A table may have been saved newest first, or sorted by another column.
    return iter(sorted(messages, key=attrgetter("at")))


def _cell(row: dict[str, str], columns: tuple[str, ...], *, absent: str = "") -> str:
    return next((row[column] for column in columns if column in row), absent)


def _time(row: dict[str, str]) -> str:
    at = _cell(row, _AT)
    return f"{row['date']} {at:0>5}" if "date" in row and re.match(r"\d\d?:", at) else at


def _id(cell: str) -> str:
    # The judge would take rounded ids for repeats of one message, and drop all but the first.
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has rounded the id {cell}; save that column as text")
    return name(re.sub(r"^(\d+)\.0$", r"\1", cell))


def _flag(row: dict[str, str], column: str) -> bool:
    cell = row.get(column, "")
    if (flag := _FLAGS.get(cell.lower())) is None:
        raise ValueError(f"{column} must be true or false, not {cell!r:.60}")
    return flag

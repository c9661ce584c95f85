"""CSV with a header: `Message`'s field names, or the names that other programs give them."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from sail_core.adapters.chats.archive import Archive
from sail_core.adapters.chats.fields import name, text
from sail_core.adapters.chats.ledger import Ledger
from sail_core.adapters.chats.times import instant
from sail_core.adapters.files import parse_csv
from sail_core.chat.message import Message

# Where a table has several of a field's names, the earliest here is used.
_AUTHOR = ("author", "speaker", "sender", "from", "username", "user_name", "user", "nick", "name")
_TEXT = ("text", "content", "message", "body")
_AT = ("at", "timestamp", "datetime", "created_at", "sent_at", "ts", "time", "date")
_ROOM = ("room", "channel", "chat", "conversation", "room_id", "channel_id", "chat_id")
_ID = ("id", "message_id")
_THREAD = ("thread", "thread_id")

_LOGGED = re.compile(r"\W{0,2}\d.{0,22}[:.]\d\d|<|--- ")

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def recognises(lines: Sequence[str]) -> bool:
    """A line near the top has the names of two of the three columns that a table needs."""
    # A log's messages may list such words too.
    for line in takewhile(lambda line: not _LOGGED.match(line), lines[:20]):
        cells = {"_".join(cell.strip('" ').lower().split()) for cell in re.split("[,;\t]", line)}
        if sum(not cells.isdisjoint(names) for names in (_AUTHOR, _TEXT, _AT)) > 1:
            return True
    return False


def read(files: Archive, ledger: Ledger) -> Iterator[Message]:
    [(file, source)] = files.items()
    rows = list(parse_csv(source, ledger.lines(source), (_AUTHOR, _TEXT, _AT), ledger.damaged))
    # A table may have been saved newest first, or sorted by another column.
    order = ledger.order((_time(row) for _, row in rows), in_order=False)
    positions, stem = count(1), file.stem

    def message(row: dict[str, str]) -> Message:
        position = str(next(positions))
        return Message(
            room=name(_cell(row, _ROOM, absent=stem)),
            id=_id(_cell(row, _ID, absent=position)),
            author=name(_cell(row, _AUTHOR)),
            text=text(_cell(row, _TEXT)),
            at=instant(_time(row), ledger.timezone, order),
            is_bot=_flag(row, "is_bot"),
            reply_to=_id(row.get("reply_to", "")) or None,
            thread=_id(_cell(row, _THREAD)) or None,
            to_bot=_flag(row, "to_bot"),
            edited=_flag(row, "edited"),
            private=_flag(row, "private"),
        )

    return ledger.sift(source, rows, message)


def _cell(row: dict[str, str], columns: tuple[str, ...], *, absent: str = "") -> str:
    for column in columns:
        if column in row:
            return row[column]
    return absent


def _time(row: dict[str, str]) -> str:
    at = _cell(row, _AT)
    return f"{row['date']} {at}" if "date" in row and re.match(r"\d\d?:", at) else at


def _id(cell: str) -> str:
    if not cell or cell.isdecimal():
        return cell
    # The judge would take rounded ids for repeats of one message, and drop all but the first.
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has rounded the id {cell}; save that column as text")
    return name(re.sub(r"^(\d+)\.0$", r"\1", cell))


def _flag(row: dict[str, str], column: str) -> bool:
    cell = row.get(column, "")
    if (flag := _FLAGS.get(cell.lower())) is None:
        raise ValueError(f"{column} must be true or false, not {cell!r:.60}")
    return flag

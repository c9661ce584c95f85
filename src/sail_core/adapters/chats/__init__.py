"""Recorded chats, read as the messages that a bot in the room would have been handed."""

from collections.abc import Iterator
from datetime import tzinfo
from operator import attrgetter
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

from sail_core.adapters.chats import discord, irc, matrix, native, slack, table, telegram
from sail_core.adapters.chats.chat import Chat
from sail_core.adapters.chats.recognise import format_of, is_archive, sort_archive
from sail_core.adapters.files import open_archive
from sail_core.chat.message import Message
from sail_core.errors import InputError, UsageError

__all__ = ["DATE_ORDERS", "FORMATS", "Chat", "DateOrder", "read_chat"]

DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS = get_args(DateOrder)

_FILES = {"jsonl": native.read_lines, "json": native.read_array, "csv": table.read, "irc": irc.read}
_EXPORTS = {
    "slack": slack.read,
    "discord": discord.read,
    "matrix": matrix.read,
    "telegram": telegram.read,
}
"""These may come as a folder or a zip of several files."""

FORMATS = (*_FILES, *_EXPORTS)
"""The names that `read_chat` takes as its `format`."""


def read_chat(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    timezone: tzinfo | None = None,
    date_order: DateOrder | None = None,
) -> Chat:
    """Read a recorded chat from a file, a folder or a zip.

    The format is recognised unless it is named. `timezone` is the zone of times that name none.
    Native records keep their order, which is the order of delivery; others are sorted by time.
    """
    if format is not None and format not in FORMATS:
        raise UsageError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if timezone is not None and not isinstance(timezone, tzinfo):
        raise UsageError(f"timezone must be a tzinfo such as ZoneInfo, not {timezone!r}")
    path = Path(path)
    if format not in _FILES and is_archive(path):
        messages = sorted(_read_archive(path, format, timezone), key=attrgetter("at"))
    elif (format := format or format_of(path)) in _FILES:
        messages = list(_FILES[format](path, timezone))
    else:
        alone = {PurePosixPath(path.name): path}
        messages = sorted(_EXPORTS[format](path, alone, timezone), key=attrgetter("at"))
    if not messages:
        raise InputError(f"{path}: there are no messages in it")
    return Chat(messages)


def _read_archive(path: Path, format: str | None, timezone: tzinfo | None) -> Iterator[Message]:
    with open_archive(path, suffix=".json") as files:
        format, exported = sort_archive(path, files, format)
        yield from _EXPORTS[format](path, exported, timezone)

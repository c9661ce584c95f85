"""Recorded chats, read as the messages that a bot in the room would have been handed."""

import logging
from contextlib import ExitStack
from datetime import tzinfo
from operator import attrgetter
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import get_args

from sail_core.adapters.chats import (
    discord,
    irc,
    matrix,
    native,
    script,
    slack,
    table,
    telegram,
    vtt,
    whatsapp,
    zoom,
)
from sail_core.adapters.chats.archive import Archive, is_archive, open_archive
from sail_core.adapters.chats.chat import Chat
from sail_core.adapters.chats.ledger import Ledger
from sail_core.adapters.chats.recognise import format_of, sort_archive
from sail_core.adapters.chats.times import DateOrder
from sail_core.adapters.files import blame, reading
from sail_core.errors import InputError, UsageError

__all__ = ["DATE_ORDERS", "FORMATS", "Chat", "DateOrder", "read_chat"]

_log = logging.getLogger(__name__)

_FILES = {"jsonl": native.read_lines, "json": native.read_array, "csv": table.read}
"""These come as one file. The others may also be a folder or a zip of several."""

_READERS = _FILES | {
    "irc": irc.read,
    "slack": slack.read,
    "discord": discord.read,
    "matrix": matrix.read,
    "telegram": telegram.read,
    "whatsapp": whatsapp.read,
    "zoom": zoom.read,
    "vtt": vtt.read,
    "script": script.read,
}
_AS_DELIVERED = ("jsonl", "json", "irc", "whatsapp", "zoom")

FORMATS = tuple(_READERS)
"""The names that `read_chat` takes as its `format`."""

DATE_ORDERS = get_args(DateOrder)
"""The names that `read_chat` takes as its `date_order`."""


def read_chat(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    timezone: tzinfo | None = None,
    date_order: DateOrder | None = None,
) -> Chat:
    """Read a recorded chat from a file, a folder or a zip.

    The format is recognised unless it is named. `timezone` is the zone of times that name none,
    and `date_order` says how to read a date such as 01/02/26 where the chat does not show it.
    Native records and logs keep their order, which is that of delivery; others are sorted by time.
    Every record that gives no message is counted in the result's `passed_over`.
    """
    if format is not None and format not in FORMATS:
        raise UsageError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if timezone is not None and not isinstance(timezone, tzinfo):
        raise UsageError(f"timezone must be a tzinfo such as ZoneInfo, not {timezone!r}")
    if date_order is not None and date_order not in DATE_ORDERS:
        raise UsageError(f"date_order must be one of {', '.join(DATE_ORDERS)}, not {date_order!r}")
    path = Path(path)
    ledger = Ledger(path=path, timezone=timezone, date_order=date_order)
    with reading(path), blame(path), ExitStack() as opened:
        files: Archive = {PurePosixPath(path.name): path}
        if format not in _FILES and is_archive(path):
            format, files = sort_archive(opened.enter_context(open_archive(path)), format, ledger)
        format = format or format_of(PurePosixPath(path.name), path, ledger)
        chat = Chat(_READERS[format](files, ledger))
    if format not in _AS_DELIVERED:
        chat.sort(key=attrgetter("at"))
    chat.passed_over, chat.flaws = dict(ledger.passed_over.most_common()), ledger.flaws
    if not chat:
        raise InputError(_why_empty(path, chat))
    if chat.flaws:
        _log.warning("Some records of %s could not be read. Passed over: %s.", path, chat.account())
    return chat


def _why_empty(path: Path, chat: Chat) -> str:
    if chat.flaws:
        return f"{chat.flaws[0]}; no message could be read"
    only = f", only {chat.account()}" if chat.passed_over else ""
    return f"{path}: there are no messages in it{only}"

"""Recorded chats, read as the messages that a bot in the room would have been handed."""

from datetime import tzinfo
from os import PathLike
from pathlib import Path

from sail_core.adapters.chats import native
from sail_core.errors import InputError, UsageError
from sail_core.judge.message import Message

__all__ = ["FORMATS", "read_chat"]

_READERS = {"jsonl": native.read_jsonl}

FORMATS = tuple(_READERS)
"""The names that `read_chat` takes as its `format`."""


def read_chat(
    path: str | PathLike[str], *, format: str | None = None, timezone: tzinfo | None = None
) -> list[Message]:
    """Read a recorded chat. `timezone` is the zone of times that name none."""
    if format is not None and format not in FORMATS:
        raise UsageError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    messages = list(_READERS[format or "jsonl"](Path(path), timezone))
    if not messages:
        raise InputError(f"{path}: there are no messages in it")
    return messages

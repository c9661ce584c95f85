"""What a bot hands to the judge."""

import re
from dataclasses import dataclass
from datetime import datetime

from sail_core.errors import UsageError

MAX_NAME = 512
"""The longest room, id, author or thread, in characters."""

MAX_TEXT = 2000
"""How many characters of a message are read. Of a longer one, half come from each end."""

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a pair, which a str can hold and UTF-8 cannot."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Message:
    """One chat message. Of a text over 2,000 characters, the judge reads the start and the end."""

    room: str
    id: str
    """Unique within the room. An id that comes again counts for nothing."""
    author: str
    text: str
    at: datetime
    """When it was first sent, with a time zone."""
    is_bot: bool = False
    reply_to: str | None = None
    """The id of the message that this one answers."""
    thread: str | None = None
    """The thread that it was posted in, or `None` for the room's main conversation."""
    to_bot: bool = False
    """It is addressed to your bot, so it is no question to the room and is never quoted."""
    edited: bool = False
    """It is the new form of the earlier message with this id."""
    edited_at: datetime | None = None
    """When the edit was made, if the service says. It puts edits in order that arrive out of it."""
    private: bool = False
    """It is not for the room's eyes, so it is neither counted, quoted nor kept."""

    def __post_init__(self) -> None:
        require_name("room", self.room)
        require_name("id", self.id)
        require_name("author", self.author)
        if self.reply_to is not None:
            require_name("reply_to", self.reply_to)
        if self.thread is not None:
            require_name("thread", self.thread)
        if not isinstance(self.text, str):
            raise UsageError(f"text must be a str, not {type(self.text).__name__}")
        require_aware("at", self.at)
        if self.edited_at is not None:
            require_aware("edited_at", self.edited_at)


def readable(text: str) -> str:
    """The part of a text that is read, with any half of a surrogate pair replaced.

    A line feed stands for the middle of a long text. That leaves it one character over `MAX_TEXT`,
    by which a reader can tell that it has not seen everything.
    """
    if len(text) > MAX_TEXT:
        text = f"{text[: MAX_TEXT // 2]}\n{text[-MAX_TEXT // 2 :]}"
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)


def require_name(field: str, value: object) -> None:
    """Refuse an identifier that could not be stored and matched again."""
    if not isinstance(value, str):
        raise UsageError(f"{field} must be a str, not {type(value).__name__}")
    if not 0 < len(value) <= MAX_NAME:
        raise UsageError(f"{field} must have 1 to {MAX_NAME} characters, not {len(value)}")
    if "\0" in value or (not value.isascii() and SURROGATE.search(value)):
        raise UsageError(f"{field} has a null or is not valid Unicode: {value!a}")


def require_aware(field: str, value: object) -> None:
    """Refuse a time that names no instant."""
    if not isinstance(value, datetime):
        raise UsageError(f"{field} must be a datetime, not {type(value).__name__}")
    if value.utcoffset() is None:
        raise UsageError(f"{field} has no time zone: {value.isoformat()} could be any instant")
    if not 100 < value.year < 9900:
        raise UsageError(f"{field} is out of range: {value.isoformat()}")

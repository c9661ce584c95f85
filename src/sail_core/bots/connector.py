"""What the runner needs of a chat service, and what a service can tell it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, TypeAlias

from sail_core.chat.message import Message
from sail_core.errors import SailError


class CannotPostError(SailError):
    """The service refused a post, and will go on refusing until somebody changes a permission."""


class Connector(Protocol):
    """One chat service. In the text that it is given, the only markup is backticks for code."""

    @property
    def name(self) -> str:
        """Such as "discord". It names the default store's file."""

    async def post(self, room: str, thread: str | None, text: str) -> str:
        """Post without notifying anyone, and return the new message's id."""

    async def whisper(self, room: str, person: str, text: str) -> None:
        """Send text that only this member of the room can read."""

    def link(self, room: str, thread: str | None, message: str) -> str:
        """Where staff can find a message."""


@dataclass(frozen=True)
class Attachment:
    """A file that came with a message. It is fetched only for the `course` command."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, kw_only=True)
class Received:
    """A message, or an edit of one."""

    message: Message
    is_staff: Callable[[], Awaitable[bool]]
    """Asks the service whether the author may moderate the room."""
    after_mention: str | None = None
    """If the message opens by naming the bot, the rest of it."""
    attachment: Attachment | None = None

    @property
    def room(self) -> str:
        return self.message.room


@dataclass(frozen=True, kw_only=True)
class Deleted:
    """A message or a thread was deleted. With neither, the whole room was."""

    room: str
    message: str | None = None
    thread: str | None = None
    sender: Callable[[], Awaitable[tuple[str, datetime] | None]] | None = None
    """For a service on which an edit has an id of its own: who sent this message, and when."""


@dataclass(frozen=True, kw_only=True)
class Moved:
    """The service gave a room a new id."""

    room: str
    was: str


@dataclass(frozen=True, kw_only=True)
class Unreadable:
    """A room's messages are encrypted, and the bot has no keys."""

    room: str


Happening: TypeAlias = Received | Deleted | Moved | Unreadable

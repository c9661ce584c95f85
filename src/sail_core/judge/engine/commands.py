"""Everything that can happen to a room. Each command is plain data, and survives JSON."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from sail_core.chat.course import Course
from sail_core.chat.line import Line
from sail_core.chat.reading import Reading, Withheld
from sail_core.judge.engine.receipts import Delivery
from sail_core.judge.engine.settings import Settings


class _Command(Struct, frozen=True, kw_only=True, tag_field="command", tag=str.lower):
    pass


class Hear(_Command, frozen=True, kw_only=True):
    """A person's message, already read. If it was withheld, its words are not here."""

    delivery: Delivery
    thread: str | None = None
    reply_to: str | None = None
    line: Line | None = None
    wordless: Line | None = None
    """For a message that is only doubtful: its reading without its text, to be graded at once."""
    withheld: Withheld | None = None
    asks: bool = False
    retracts: bool = False
    could_answer: bool = False
    pushback: bool = False


class Decide(_Command, frozen=True, kw_only=True):
    """Take a turn in a conversation, if its latest message calls for one."""

    thread: str | None = None
    live: bool = True
    """False for a backlog or a recording. Nobody would hear the turn, so it is held."""
    now: datetime | None = None
    """With a time, a conversation that has gone quiet may have its open question raised."""


class Invite(_Command, frozen=True, kw_only=True):
    """Take a turn now, whatever the pacing and the guards."""

    now: datetime
    role: str | None = None
    thread: str | None = None


class Post(_Command, frozen=True, kw_only=True):
    """A turn was posted as this message."""

    turn: str
    message: str
    at: datetime | None = None
    text: str | None = None


class Retract(_Command, frozen=True, kw_only=True):
    """Unlearn a turn."""

    turn: str


class Tick(_Command, frozen=True, kw_only=True):
    """Let time pass."""

    now: datetime


class Collect(_Command, frozen=True, kw_only=True):
    """Hand over the follow-ups that are waiting to be posted."""


class Configure(_Command, frozen=True, kw_only=True):
    """Give the room settings of its own, or with `None` take them away."""

    settings: Settings | None
    at: datetime | None = None


class Teach(_Command, frozen=True, kw_only=True):
    """Replace the room's course."""

    course: Course


class Reread(_Command, frozen=True, kw_only=True):
    """Readings for the texts that `rereading.unread` asked for."""

    readings: dict[str, Reading]


class Forget(_Command, frozen=True, kw_only=True):
    """Erase the messages that match. With neither an author nor a message, erase them all."""

    author: str | None = None
    message: str | None = None
    bar: bool = False
    """Also ignore this message id from now on, even if the message has yet to arrive."""


class Dismiss(_Command, frozen=True, kw_only=True):
    """A message that the bot deals with itself, such as a chat command. It is never heard."""

    message: str
    at: datetime


Command: TypeAlias = (
    Hear
    | Decide
    | Invite
    | Post
    | Retract
    | Tick
    | Collect
    | Configure
    | Teach
    | Reread
    | Forget
    | Dismiss
)


def message_of(command: Command) -> str | None:
    """The id of the message whose receipt the command needs in `State.receipt`."""
    match command:
        case Hear():
            return command.delivery.id
        case Forget() | Dismiss():
            return command.message
    return None


def turn_of(command: Command) -> str | None:
    """The id of the turn whose events the command needs in `State.history`."""
    return command.turn if isinstance(command, Post | Retract) else None

"""What a bot's owner can choose, and what the runner reports back."""

import logging
import os
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any, Literal, TypedDict

from sail_core.adapters.voice import Voice
from sail_core.bots.connector import CannotPostError
from sail_core.errors import StoreError, UsageError
from sail_core.judge import Judge
from sail_core.judge.engine.events import Event, Failed

log = logging.getLogger("sail_core.bots")


@dataclass(frozen=True, kw_only=True)
class Incident:
    """Something went wrong in a room, and the runner carried on."""

    room: str
    kind: Literal["dropped", "unposted", "paused", "failed"]
    """A full queue dropped a job, a post failed, failed posts paused the room, or a job raised."""


class Options(TypedDict, total=False):
    """The keyword arguments of `Runner`, and of each connector's `attach`."""

    judge: Judge[Any] | None
    """By default, one that keeps its state in `sail-SERVICE.db` in the current folder."""
    voice: Voice | None
    """A language model that words the turns."""
    courses: str | os.PathLike[str] | None
    """The folder from which the `course` command may take notes by name."""
    concerns: str | None
    """The id of a private room, where staff are told of distress, abuse and failures to post."""
    rooms: Collection[str] | None
    """The only rooms that may be switched on. By default any may."""
    prefix: str
    """What a command starts with: `!sail`."""
    dedicated: bool
    """The bot has no commands but these, so a mention or a slash may switch a room on too."""
    lull: float
    """How many seconds a conversation must be silent before the bot speaks: 6."""
    on_event: Callable[[Event | Failed | Incident], object] | None
    """Called with each of the judge's events and each `Incident`. None holds any chat text."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    """`Options`, checked and with their defaults."""

    judge: Judge[Any] | None = None
    voice: Voice | None = None
    courses: str | os.PathLike[str] | None = None
    concerns: str | None = None
    rooms: Collection[str] | None = None
    prefix: str = "!sail"
    dedicated: bool = False
    lull: float = 6.0
    on_event: Callable[[Event | Failed | Incident], object] | None = None

    def __post_init__(self) -> None:
        for name, kind in (("judge", Judge), ("voice", Voice), ("concerns", str)):
            if not isinstance(value := getattr(self, name), kind | None):
                raise UsageError(f"{name} must be a {kind.__name__}, not {value!r}")
        if self.courses is not None and not Path(self.courses).expanduser().is_dir():
            raise UsageError(f"courses must be a folder, and {self.courses} is not one")
        if isinstance(self.rooms, str) or not all(isinstance(r, str) for r in self.rooms or ()):
            raise UsageError(f"rooms must be a collection of ids as strings, not {self.rooms!r}")
        if not isinstance(self.prefix, str) or self.prefix.split() != [self.prefix]:
            raise UsageError(f"prefix must be one word, such as '!sail', not {self.prefix!r}")
        if not (isinstance(self.lull, int | float) and 0 <= self.lull <= 120):
            raise UsageError(f"lull must be from 0 to 120 seconds, not {self.lull!r}")
        if iscoroutinefunction(self.on_event) or not callable(self.on_event or print):
            raise UsageError(f"on_event must be a plain function, not {self.on_event!r}")

    def report(self, event: Event | Failed | Incident) -> None:
        """Pass an event to the owner, whose mistakes must not stop the bot."""
        try:
            if self.on_event is not None:
                self.on_event(event)
        except Exception as error:
            log.error("on_event raised %s", cause(error))


@contextmanager
def guarded() -> Iterator[None]:
    """Keep an event that a connector cannot read from stopping the owner's own handlers."""
    try:
        yield
    except Exception as error:
        log.warning("an event could not be read: %s", cause(error))


def cause(error: BaseException) -> str:
    """An error, for the log. Its own message is left out if that might quote the chat."""
    if isinstance(error, StoreError | CannotPostError):
        return str(error)
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}".rstrip()

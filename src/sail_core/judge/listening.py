"""What a shell does with a message, written once for shells that block and shells that await.

`listen` yields the result of each call to the shell, and is sent back its value. `run_blocking`
sends back what it was given, and `run_awaiting` awaits that first.
"""

from collections.abc import Awaitable, Callable, Generator
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

from sail_core.chat.message import Message
from sail_core.chat.reading import Withheld
from sail_core.judge import requests
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.turn import Turn
from sail_core.judge.reporting import call


class Shell(Protocol):
    """The methods of `Judge` that `listen` calls. They may be async."""

    on_concern: Callable[[str, str, Withheld], object] | None

    def is_opted_out(self, author: str) -> object: ...

    def forget(self, *, author: str, room: str) -> object: ...

    def retract(self, turn: Turn[Any]) -> object: ...


class Heard(NamedTuple):
    """What came of a message. `Heard()` is one that was ignored."""

    fresh: bool = False
    turn: Turn[Any] | None = None
    """Set for a held turn too."""
    concern: Withheld | None = None


Steps: TypeAlias = Generator[Any, Any, Heard]


def listen(
    shell: Shell,
    take_in: Callable[..., Heard | Awaitable[Heard]],
    message: Message,
    *,
    live: bool | None,
) -> Steps:
    """Hear a message. Unless `live` is `None`, also decide whether to speak.

    `take_in(message, *commands)` reads the message, and applies it and the commands to its room.
    """
    if not requests.is_public(message) or (yield shell.is_opted_out(message.author)):
        return Heard()
    decide = () if live is None else (c.Decide(thread=message.thread, live=live),)
    heard: Heard = yield take_in(message, *decide)
    if (yield shell.is_opted_out(message.author)):  # They did so while it was being read.
        yield shell.forget(author=message.author, room=message.room)
        if heard.turn is not None:
            yield shell.retract(heard.turn)
        return Heard()
    if heard.concern is not None:
        call(shell.on_concern, message.room, message.id, heard.concern)
    return heard


def run_blocking(steps: Steps) -> Heard:
    result = None
    try:
        while True:
            result = steps.send(result)
    except StopIteration as end:
        return cast(Heard, end.value)


async def run_awaiting(steps: Steps) -> Heard:
    result = None
    try:
        while True:
            result = await steps.send(result)
    except StopIteration as end:
        return cast(Heard, end.value)

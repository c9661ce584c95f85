"""A message as tactics and proxies see it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from sail_core.chat.reading import Reading
from sail_core.errors import UsageError


class Line(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A message that passed the screen. A line cannot be made from one that was withheld."""

    id: str
    author: str
    text: str
    at: datetime
    reply_to: str | None = None
    thread: str | None = None
    to_bot: bool = False
    asks: bool = False
    """It is a question to the room."""
    reading: Reading = Reading()

    def __post_init__(self) -> None:
        if self.reading.withheld is not None:
            raise UsageError("a message that the screen withheld cannot be a line")


def anonymous(lines: Sequence[Line]) -> tuple[Line, ...]:
    """The lines with their authors as "person 1", "person 2" and so on, in order of speaking."""
    people = list(dict.fromkeys(line.author for line in lines))
    return tuple(replace(line, author=f"person {people.index(line.author) + 1}") for line in lines)

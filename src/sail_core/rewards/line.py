"""A message as tactics and proxies see it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace


class Line(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One person's message, cut to the length that the judge reads."""

    id: str
    author: str
    text: str
    at: datetime
    reply_to: str | None = None
    thread: str | None = None
    to_bot: bool = False
    asks: bool = False
    """It is a question to the room."""


def anonymous(lines: Sequence[Line]) -> tuple[Line, ...]:
    """The lines with their authors as "person 1", "person 2" and so on, in order of speaking."""
    people = list(dict.fromkeys(line.author for line in lines))
    return tuple(replace(line, author=f"person {people.index(line.author) + 1}") for line in lines)

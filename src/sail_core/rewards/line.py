"""A message as tactics and proxies see it."""

from datetime import datetime

from msgspec import Struct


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

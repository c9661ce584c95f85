"""Recognises a message that comes again, and whether its text has changed, in bounded memory."""

from datetime import datetime
from hashlib import blake2b
from zlib import crc32

from msgspec import Struct

_ID, _TEXT = 6, 2
"""Bytes in a mark. The text's part is too short to give the text away."""
_GENERATION = 256 * (_ID + _TEXT)


def _mark(id: str, text: str | None) -> bytes:
    mark = blake2b(id.encode()).digest()[:_ID]
    return mark if text is None else mark + crc32(text.encode()).to_bytes(4)[:_TEXT]


class Seen(Struct, frozen=True):
    """Marks of the latest 256 to 512 messages. Earlier ones are known by when they were written."""

    newer: bytes = b""
    older: bytes = b""
    newer_until: datetime | None = None
    older_until: datetime | None = None
    horizon: datetime | None = None
    """The latest time of a message whose mark was dropped."""

    def has(self, id: str, text: str | None = None) -> bool:
        """Whether this message has come before: at all, or with this text."""
        mark = _mark(id, text)
        return mark in self.newer or mark in self.older

    def predates(self, at: datetime) -> bool:
        """Whether a message is too old to be new. Times that never advance prove nothing."""
        if self.horizon is None or self.newer_until is None:
            return False
        return at <= self.horizon < self.newer_until

    def add(self, id: str, text: str, at: datetime | None = None) -> "Seen":
        newer, until = self.newer + _mark(id, text), self.newer_until
        if at is not None and (until is None or at > until):
            until = at
        if len(newer) < _GENERATION:
            return Seen(newer, self.older, until, self.older_until, self.horizon)
        return Seen(b"", newer, until, until, self.older_until)

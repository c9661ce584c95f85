"""Recognises a message that comes again, in bounded memory."""

from datetime import datetime
from hashlib import blake2b

from msgspec import Struct

_DIGEST = 8
_GENERATION = 256 * _DIGEST


def fingerprint(key: str) -> bytes:
    return blake2b(key.encode(), digest_size=_DIGEST).digest()


class Seen(Struct, frozen=True):
    """Fingerprints of the latest 256 to 512 messages. Earlier ones are known by their time."""

    newer: bytes = b""
    older: bytes = b""
    older_until: datetime | None = None
    horizon: datetime | None = None
    """The time of the last message whose fingerprint was dropped."""

    def has(self, mark: bytes) -> bool:
        return mark in self.newer or mark in self.older

    def predates(self, at: datetime, clock: datetime) -> bool:
        """Whether a message is too old to be new. A clock that stood still proves nothing."""
        return self.horizon is not None and at <= self.horizon < clock

    def add(self, mark: bytes, clock: datetime) -> "Seen":
        newer = self.newer + mark
        if len(newer) < _GENERATION:
            return Seen(newer, self.older, self.older_until, self.horizon)
        return Seen(b"", newer, clock, self.older_until)

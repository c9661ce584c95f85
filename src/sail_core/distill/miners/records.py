"""All that a miner may emit: cards, links between their addresses, and what it passed over."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from sail_core.chat.message import require_aware
from sail_core.errors import UsageError


@dataclass(frozen=True, kw_only=True, slots=True)
class Card:
    """One saved item, post or message."""

    did: str
    """Its author, or the empty string where the source names none."""
    collection: str
    """The room, topic, file or kind of record that it is in."""
    record_uri: str
    observed_at: datetime | None
    text: str

    def __post_init__(self) -> None:
        for field in ("did", "collection", "record_uri", "text"):
            if not isinstance(value := getattr(self, field), str):
                raise UsageError(f"{field} must be a str, not {type(value).__name__}")
        if not self.record_uri:
            raise UsageError("record_uri must not be empty")
        if self.observed_at is not None:
            require_aware("observed_at", self.observed_at)


@dataclass(frozen=True, kw_only=True, slots=True)
class Link:
    """Two addresses as a source gave them. Either may turn out to name no card."""

    source: str
    target: str
    type: str | None = None
    linked: bool = True
    """False where somebody judged that the two are not connected."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Skipped:
    """A record that is not in the corpus."""

    cause: str
    where: str


Mined: TypeAlias = Card | Link | Skipped

"""The owner's material: topics and their key points. It is the only answer key."""

from msgspec import Struct

from sail_core.chat.line import Line
from sail_core.errors import UsageError

MAX_PART = 200


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A subject, a predicate and an object, such as "the Calvin cycle", "needs", "ATP"."""

    subject: str
    predicate: str
    object: str
    negated: bool = False
    """The predicate denies the object, as "is not" does."""
    confidence: float = 1.0
    disputed: bool = False
    source: Line | None = None
    """The message that stated it, or `None` for a lesson's key point."""

    def __post_init__(self) -> None:
        for part in (self.subject, self.predicate, self.object):
            if not isinstance(part, str) or not 0 < len(part.strip()) <= MAX_PART:
                raise UsageError(f"each part of a fact must be text of 1 to {MAX_PART} characters")
        for name, kind in (("negated", bool), ("disputed", bool), ("source", Line | None)):
            if not isinstance(value := getattr(self, name), kind):
                raise UsageError(f"{value!r} cannot be a fact's {name}")
        if type(self.confidence) not in (int, float) or not 0 <= self.confidence <= 1:
            raise UsageError(f"confidence must be a float from 0 to 1, not {self.confidence!r}")

    @property
    def sentence(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"

    @property
    def sources(self) -> tuple[Line, ...]:
        return () if self.source is None else (self.source,)

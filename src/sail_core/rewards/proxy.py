"""A proxy: a cheap, live stand-in for learning, which declares how it is likely to mislead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Generic, TypeVar

import msgspec

from sail_core.chat.line import Line
from sail_core.errors import UsageError
from sail_core.rewards.comparison import parrots, sketch
from sail_core.rewards.focus import Focus

F = TypeVar("F", bound=Focus)


class GoodhartMode(Enum):
    """Manheim and Garrabrant's (2018) four ways in which optimising a measure defeats its goal."""

    REGRESSIONAL = "regressional"
    """The measure is the goal plus noise, and selection favours the noise too."""
    EXTREMAL = "extremal"
    """The measure tracks the goal in ordinary cases, and not where optimising leads."""
    CAUSAL = "causal"
    """The measure goes with the goal, but producing it does not produce the goal."""
    ADVERSARIAL = "adversarial"
    """Someone who knows the measure meets it without the goal."""


@dataclass(frozen=True, kw_only=True)
class Goodhart:
    """A proxy's likeliest failure, and what stands in its way."""

    mode: GoodhartMode
    failure: str
    defence: str


@dataclass(frozen=True, kw_only=True)
class Score:
    """A reward between 0 and 1, with its evidence."""

    value: float
    reason: Enum
    """A member whose value says why. That goes into the permanent log, out of reach of `forget`,
    so it is one of a fixed set and cannot quote anyone."""
    evidence: tuple[Line, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.value <= 1:
            raise UsageError(f"a score must be between 0 and 1, not {self.value!r}")
        if not isinstance(self.reason, Enum):
            raise UsageError("a score's reason must be an Enum member, whose value says why")

    @property
    def why(self) -> str:
        """The reason in words."""
        return str(self.reason.value)


class _Why(Enum):
    SILENCE = "nobody replied"
    PASTED = "the replies only pasted the question back"


@dataclass(frozen=True, kw_only=True)
class Proxy(Generic[F]):
    """Scores a window's replies against a focus.

    `score` never sees the bot's wording, so held and spoken turns are scored alike.
    """

    name: str
    version: int
    """Raise it when the scoring changes: a new version starts with no evidence."""
    construct: str
    """What it stands for."""
    goodhart: Goodhart
    focus: type[F]
    score: Callable[[F, Sequence[Line]], Score]

    def key(self, reader_name: str) -> str:
        """The name under which its evidence is kept. Another reader makes it another measure."""
        return f"{self.name}@{self.version}/{reader_name}"

    def rate(self, focus: str, replies: Sequence[Line], *, draft: str | None) -> Score:
        """Score a stored window, whose focus is JSON.

        A reply that pastes back the turn's `draft` is left out, in held turns as in spoken ones.
        """
        if not replies:
            return Score(value=0.0, reason=_Why.SILENCE)
        if draft:
            drafted = sketch(draft)
            replies = [reply for reply in replies if not parrots(drafted, reply.reading)]
        if not replies:
            return Score(value=0.0, reason=_Why.PASTED)
        return self.score(msgspec.json.decode(focus, type=self.focus), replies)

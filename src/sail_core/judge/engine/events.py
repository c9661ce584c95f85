"""The log: what happened to each turn.

Events hold no text and no author, so the log can be append-only and still let people be
forgotten. The words of a turn live beside it in a `Transcript`, which expires and can be erased.
"""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from sail_core.bandit import Belief, Policy
from sail_core.chat.line import Line, anonymous

Key: TypeAlias = tuple[str, str, str]
"""A role, an arm and a proxy: what evidence is kept under."""


class _Event(Struct, frozen=True, kw_only=True, tag_field="event", tag=str.lower):
    room: str
    turn: str
    """The turn's id, unique across a judge's rooms."""
    at: datetime


class Option(Struct, frozen=True, kw_only=True):
    """An arm that found a focus, and what the policy knew of it at the draw."""

    arm: str
    proxy: str
    """The proxy's name and version. Evidence is never pooled across two of these."""
    belief: Belief


class Fired(_Event, frozen=True, kw_only=True):
    """A role fired and an arm was chosen. It holds all that the draw depended on."""

    scope: str
    """Whose learning was used and will be updated."""
    role: str
    arm: str
    number: int
    """This role's decision number in this room, from 1."""
    options: tuple[Option, ...]
    policy: Policy
    scheduled: bool
    held: bool
    hold: float
    """The chance that it had of being held: 1 in shadow mode or a backlog, 0 if invited."""
    half_life: float | None
    """Seconds in which the judge halves the weight of evidence, if it forgets."""
    about: str | None
    """The id of the message that the turn is about."""
    thread: str | None

    def probabilities(self) -> dict[str, float]:
        """Each option's chance of being drawn, worked out from the record."""
        chances = self.policy.probabilities([option.belief for option in self.options])
        return {option.arm: p for option, p in zip(self.options, chances, strict=True)}

    @property
    def propensity(self) -> float:
        """The chance of this arm, given that the role fired. It is 1 for a scheduled arm."""
        return 1.0 if len(self.options) == 1 else self.probabilities()[self.arm]


class Sent(_Event, frozen=True, kw_only=True):
    """The caller posted the turn as this message."""

    message: str


class Reward(Struct, frozen=True, kw_only=True):
    """One proxy's score for a window."""

    arm: str
    proxy: str
    value: float
    reason: str
    """Why, in the proxy's fixed words. It never quotes anyone."""
    messages: tuple[str, ...] = ()
    """Ids of the replies that earned it."""


class Lesson(_Event, frozen=True, kw_only=True):
    """What a turn taught: one reward if it was spoken, and one for each option if it was held."""

    scope: str
    role: str
    held: bool
    fired_at: datetime
    rewards: tuple[Reward, ...]


class Scored(Lesson, frozen=True, kw_only=True):
    """A turn's window closed, and its rewards entered the posterior or the backgrounds."""

    replies: int


class Retracted(Lesson, frozen=True, kw_only=True):
    """The caller took a turn back. These rewards, if it had earned any, were unlearned."""


class Abandoned(_Event, frozen=True, kw_only=True):
    """A turn's window ended unscored, and it taught nothing."""

    cause: Literal["erased", "interrupted", "proxy-changed"]


class Migrated(_Event, frozen=True, kw_only=True):
    """Evidence was moved along a morphism, in every scope. Its `room` and `turn` are empty."""

    moves: tuple[tuple[Key, Key], ...]


Event: TypeAlias = Fired | Sent | Scored | Retracted | Abandoned | Migrated


class Transcript(Struct, frozen=True, kw_only=True):
    """The words of one scored turn, kept for the audit until they expire or are forgotten."""

    room: str
    turn: str
    at: datetime
    said: str | None
    """What the bot said, or `None` if the turn was held."""
    context: tuple[Line, ...]
    """What its foci quote and the few messages before it, oldest first."""
    foci: dict[str, str]
    """Each scored arm's focus as JSON, which that arm's `Proxy.rate` can read again."""
    replies: tuple[Line, ...]

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.context + self.replies

    def anonymous(self) -> "Transcript":
        """With its people numbered, and without the foci, which hold their authors."""
        lines, split = anonymous(self.lines), len(self.context)
        return replace(self, context=lines[:split], replies=lines[split:], foci={})

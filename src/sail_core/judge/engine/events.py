"""The log: what happened to each turn.

Events hold no text and no author, so the log can be append-only and still let people be
forgotten. The words of a turn live beside it in a `Transcript`, which expires and can be erased.
"""

from datetime import datetime
from typing import Generic, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace
from typing_extensions import TypeVar

from sail_core.bandit import Belief, CustomPolicy, PolicyRecord
from sail_core.chat.line import Line, anonymous
from sail_core.judge.engine.settings import Settings

Key: TypeAlias = tuple[str, str, str]
"""A role, an arm and a proxy: what evidence is kept under."""

SailRole: TypeAlias = Literal["asker", "discourseDriver"]
SailArm: TypeAlias = Literal[
    "generation-effect",
    "retrieval-practice",
    "metacognitive-calibration",
    "desirable-difficulty",
    "marking-critical-features",
    "reduction-in-degrees-of-freedom",
    "direction-maintenance",
]
R_co = TypeVar("R_co", bound=str, covariant=True, default=str)
A_co = TypeVar("A_co", bound=str, covariant=True, default=str)

Cause: TypeAlias = Literal["erased", "interrupted", "failed", "proxy-changed"]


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


class Fired(_Event, Generic[R_co, A_co], frozen=True, kw_only=True):
    """A role fired and an arm was chosen. It holds all that the draw depended on.

    Roles and arms are logged by their wire names. From a judge that plays SAIL alone those are
    literal types, so that a type checker catches a misspelt one.
    """

    scope: str
    """Whose learning was used and will be updated."""
    role: R_co
    arm: A_co
    number: int
    """This role's decision number in this room, from 1."""
    options: tuple[Option, ...]
    policy: PolicyRecord
    chances: tuple[float, ...] | None = None
    """Each option's chance, for a user's own policy. A built-in one's can be worked out."""
    scheduled: bool
    held: bool
    hold: float
    """Its chance of being held: 1 in shadow mode or a backlog, 0 if invited or a room's first."""
    half_life: float | None
    """Seconds in which the judge halves the weight of evidence, if it forgets."""
    about: str | None
    """The id of the message that the turn is about."""
    thread: str | None

    def probabilities(self) -> dict[str, float]:
        """Each option's chance of being drawn, worked out from the record."""
        if isinstance(self.policy, CustomPolicy):
            chances = self.chances or ()
        else:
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
    shared: bool = True
    """Whether it teaches the whole scope, or only its own room."""


class Outcome(_Event, frozen=True, kw_only=True):
    """What a turn taught: one reward if it was spoken, and one for each option if it was held."""

    scope: str
    role: str
    held: bool
    fired_at: datetime
    rewards: tuple[Reward, ...]

    @property
    def sign(self) -> int:
        """1 if the rewards are added to what the judge has learned, and -1 if taken from it."""
        return 1


class Scored(Outcome, frozen=True, kw_only=True):
    """A turn's window closed, and its rewards entered the posterior or the backgrounds."""

    replies: int
    taught: bool = True
    """False if the turn had been retracted. The trial counts it, and the bandit does not."""

    @property
    def sign(self) -> int:
        return int(self.taught)


class Retracted(Outcome, frozen=True, kw_only=True):
    """The caller took a turn back. These rewards, if it had earned any, were unlearned."""

    @property
    def sign(self) -> int:
        return -1


class Abandoned(_Event, frozen=True, kw_only=True):
    """A turn's window ended unscored, and it taught nothing."""

    cause: Cause


class Migrated(_Event, frozen=True, kw_only=True):
    """Evidence was moved along a morphism, in every scope. Its `room` and `turn` are empty."""

    moves: tuple[tuple[Key, Key], ...]


class Configured(_Event, frozen=True, kw_only=True):
    """A room's settings changed. Its `turn` is empty."""

    settings: Settings | None
    """The new ones without their topic, which is text. `None` is the judge's default."""
    new_topic: bool = False


Event: TypeAlias = Fired | Sent | Scored | Retracted | Abandoned | Migrated | Configured
SailEvent: TypeAlias = (
    Fired[SailRole, SailArm] | Sent | Scored | Retracted | Abandoned | Migrated | Configured
)


class Failed(Struct, frozen=True, kw_only=True):
    """Some part raised, and the judge carried on without it. It is reported, and not stored."""

    room: str
    at: datetime
    part: str
    """Such as "the proxy of generation-effect"."""
    error: str
    """The name of the exception's class. Its message is left out, as it might quote chat."""
    trace: str


class Transcript(Struct, frozen=True, kw_only=True):
    """The words of one scored turn, kept for the audit until they expire or are forgotten."""

    room: str
    turn: str
    at: datetime
    said: str | None
    """What the bot posted, or `None` if the turn was held."""
    draft: str | None = None
    """The template's words, whether or not they were posted."""
    context: tuple[Line, ...]
    """What its foci quote and the few messages before it, oldest first."""
    foci: dict[str, str]
    """Each scored arm's focus as JSON, which that arm's `Proxy.rate` can read again."""
    replies: tuple[Line, ...]

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.context + self.replies

    @property
    def oldest(self) -> datetime:
        """The time from which its retention runs."""
        return min([self.at, *(line.at for line in self.lines)])

    def anonymous(self) -> "Transcript":
        """With its people numbered, and without the foci, which hold their authors."""
        lines, split = anonymous(self.lines), len(self.context)
        return replace(self, context=lines[:split], replies=lines[split:], foci={})

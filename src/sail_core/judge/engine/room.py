"""Everything that the judge remembers of one room. It is bounded, and msgspec can store it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime

from sail_core.chat.course import Syllabus, Topic
from sail_core.chat.line import Line
from sail_core.judge.engine.clock import NEVER, Clock
from sail_core.judge.engine.events import Reward
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.turn import FollowUp

MAX_CONVERSATIONS = 16
MAX_LINES = 24
MAX_IDS = 256

MAIN = ""
"""The key of a room's main conversation. Every other key is a thread's id."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Watch:
    """An arm that found a focus, and waits to score a window against it."""

    arm: str
    focus: str
    """As JSON, since only the arm's proxy knows its type."""
    draft: str
    """What the bot says if it plays this arm."""
    earned: Reward | None = None
    """The best reward from a reply that was graded as it came, because it could not be kept."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Window:
    """An open turn, collecting the replies that will score it."""

    turn: str
    scope: str
    role: str
    arm: str
    held: bool
    invited: bool = False
    watches: tuple[Watch, ...]
    context: tuple[Line, ...]
    quoted: tuple[str, ...]
    """Ids of the messages that the foci of its arms hold, whichever arm was drawn."""
    follow_up: str | None = None
    """What to post if nobody earns the full reward. Only a turn that quotes nobody has one."""
    opened: datetime
    deadline: datetime
    room_left: int
    """How many more messages it takes."""
    replies: tuple[Line, ...] = ()
    pushback: bool = False
    message: str | None = None
    """The id that the bot's own message got."""
    posted: str | None = None
    """The words that were posted, if they were not the draft's."""
    retracted: bool = False

    @property
    def draft(self) -> str:
        return next(watch.draft for watch in self.watches if watch.arm == self.arm)


@dataclass(frozen=True, kw_only=True, slots=True)
class Latch:
    """A trigger that tripped, waiting until the judge can speak."""

    state: str
    cue: Line
    until: datetime


@dataclass(frozen=True, kw_only=True, slots=True)
class Conversation:
    """A room's main line, or one of its threads."""

    thread: str | None = None
    lines: tuple[Line, ...] = ()
    since_question: int = 0
    since_reply: int = 0
    since_asked: int | None = None
    """Messages since a person last asked something. An asker's turn does not reset this one."""
    undecided: bool = False
    """Its latest message has not yet been considered as a moment to speak."""
    spoke_at: datetime | None = None
    hushed_at: datetime | None = None
    """When someone was last in distress or abusive."""
    pushback_at: datetime | None = None
    windows: tuple[Window, ...] = ()
    """At most two: one that the judge opened, and one that an invitation did."""
    latches: dict[str, Latch] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.thread or MAIN


@dataclass(frozen=True, kw_only=True, slots=True)
class Room:
    """A room's conversations, and what they share."""

    name: str
    settings: Settings | None = None
    """`None` follows the judge's default."""
    syllabus: Syllabus = field(default_factory=Syllabus)
    topic: Topic | None = None
    """The topic in its settings, with its reading."""
    read_by: str = ""
    """The reader that has read every text here. Empty while some are unread."""
    clock: Clock = field(default_factory=Clock)
    conversations: dict[str, Conversation] = field(default_factory=dict)
    """The one that was heard longest ago comes first."""

    heard: int = 0
    fires: dict[str, int] = field(default_factory=dict)
    """Each role's latest decision number."""
    last_turn: str | None = None
    day: date | None = None
    """The day of its latest spoken turn, or `None` if the bot has never spoken here."""
    spoken_today: int = 0

    quoted: tuple[str, ...] = ()
    """Ids of messages that recent turns were about."""
    raised: dict[str, int] = field(default_factory=dict)
    """For each of the owner's points that a turn brought up, the value of `heard` at the time."""
    answered: tuple[str, ...] = ()
    """Ids of messages that someone else has replied to."""
    posted: tuple[str, ...] = ()
    """Ids of the bot's own recent messages."""
    follow_ups: tuple[FollowUp, ...] = ()
    triggers: dict[str, str] = field(default_factory=dict)
    """Each extension role's own state, as JSON."""

    oldest: datetime | None = None
    """No text that is kept for this room, here or in the store, is older than this."""
    newest: datetime | None = None
    horizon: datetime | None = None
    """A message from this time or before is too old to be new: its receipt may be gone."""

    def conversation(self, thread: str | None) -> Conversation:
        return self.conversations.get(thread or MAIN) or Conversation(thread=thread)

    def windows(self) -> Iterator[tuple[Conversation, Window]]:
        for conversation in self.conversations.values():
            for window in conversation.windows:
                yield conversation, window

    @property
    def due(self) -> datetime | None:
        """When the room next needs a tick, for any reason but the age of its text."""
        if self.follow_ups or self.clock.before:
            return NEVER
        return min((window.deadline for _, window in self.windows()), default=None)

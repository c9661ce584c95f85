"""Everything that the judge remembers of one room. It is bounded, and it round-trips as JSON."""

from datetime import UTC, date, datetime

from msgspec import Struct

from sail_core.judge.engine.seen import Seen
from sail_core.judge.engine.settings import Settings
from sail_core.judge.playbook.facts import FactStore
from sail_core.rewards import Claim, Line

MAX_TEXT = 2000
MAX_LINES = 24
MAX_CLAIMS = 8
MAX_IDS = 16


class Watch(Struct, frozen=True, kw_only=True):
    """A proxy that is waiting to score a window against its focus."""

    arm: str
    proxy: str
    focus: str
    """As JSON, since only the proxy knows its type."""


class Window(Struct, frozen=True, kw_only=True):
    """An open turn, collecting the replies that will score it."""

    turn: str
    scope: str
    role: str
    said: str | None
    """`None` if the turn is held."""
    watches: tuple[Watch, ...]
    context: tuple[Line, ...]
    quoted: tuple[str, ...]
    """Ids of the messages that the foci of its arms hold, whichever arm was drawn."""
    thread: str | None
    fired_at: datetime
    opened: datetime
    deadline: datetime
    size: int
    message: str | None = None
    """The id that the bot's own message got."""
    count: int = 0
    replies: tuple[Line, ...] = ()


class Latch(Struct, frozen=True, kw_only=True):
    """A trigger that tripped, waiting until the judge can speak."""

    state: str
    cue: Line
    until: datetime


class Room(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The state that `step` takes and returns."""

    name: str
    settings: Settings | None = None
    """`None` follows the judge's default."""
    clock: datetime = datetime.min.replace(tzinfo=UTC)
    """The latest time seen, in UTC."""
    seen: Seen = Seen()

    heard: int = 0
    heard_at: datetime | None = None
    since_question: int = 0
    since_reply: int = 0
    asked: int | None = None
    """The value of `heard` when a person last asked the room something."""
    fires: dict[str, int] = {}
    fired_at: datetime | None = None
    last_turn: str | None = None
    day: date | None = None
    spoken_today: int = 0

    lines: tuple[Line, ...] = ()
    claims: tuple[Claim, ...] = ()
    facts: FactStore = FactStore()
    quoted: tuple[str, ...] = ()
    """Ids of messages that recent turns were about."""
    posted: tuple[str, ...] = ()
    """Ids of the bot's own recent messages."""
    window: Window | None = None

    triggers: dict[str, str] = {}
    """Each extension role's own state, as JSON."""
    latches: dict[str, Latch] = {}
    sweep: datetime | None = None
    """When next to look for text that is past its retention."""

    @property
    def due(self) -> datetime | None:
        """When the passing of time alone will next change this room."""
        times = (self.sweep, self.window.deadline if self.window else None)
        return min((time for time in times if time is not None), default=None)

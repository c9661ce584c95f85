"""What a tactic or a trigger may look at."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property

from msgspec import Struct

from sail_core.chat.course import Syllabus, Topic
from sail_core.chat.line import Line
from sail_core.rewards import Claim


class Scene(Struct, frozen=True, kw_only=True, dict=True):
    """One conversation of a room, at one moment. Every line in it has passed the screen."""

    now: datetime
    today: date
    """The date in the room's time zone."""
    cue: Line | None
    """The message that set the role off. `None` when a turn is invited into an empty room."""
    lines: tuple[Line, ...]
    """Its latest messages, oldest first."""
    quoted: tuple[str, ...]
    """Ids of messages that recent turns were about."""
    answered: tuple[str, ...]
    """Ids of questions that someone has replied to, here or in a thread."""
    raised: Mapping[str, int]
    """The value of `heard` when each `Tactic.mark` was last brought up."""
    syllabus: Syllabus
    subject: Topic | None
    """The topic in the room's settings, with its reading."""
    heard: int
    """How many messages people have sent in the room."""
    invited: bool = False
    """Someone asked for this turn."""
    quiet: bool = False
    """Nobody has written for a while, so the turn would come out of silence."""
    latched: str | None = None
    """An extension role's state when its trigger tripped. Read it with `Trigger.latched`."""

    @property
    def topic(self) -> str | None:
        return self.subject.name if self.subject else None

    def addresses_someone(self, line: Line) -> bool:
        """Whether a message is a remark to one person, or about one, and so not for quoting."""
        return line.to_bot or "@" in line.text

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        """The claims in its lines that no turn has been about, oldest first."""
        return tuple(
            Claim(text=line.reading.claim, line=line)
            for line in self.lines
            if line.reading.claim and not line.to_bot and line.id not in self.quoted
        )

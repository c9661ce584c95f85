"""What a tactic or a trigger may look at."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct

from sail_core.chat.course import Syllabus, Topic
from sail_core.chat.line import Line
from sail_core.chat.names import names_anyone, names_of
from sail_core.judge.playbook.agenda import Agenda
from sail_core.judge.playbook.phrasing import quote
from sail_core.judge.playbook.talk import gives_way, has_substance, is_idle, is_withdrawn, opponent
from sail_core.rewards import Claim

T = TypeVar("T")

STALE = timedelta(hours=12)
"""What was said before a break as long as this is no longer the conversation."""
_CONTEXT = 8
_LONGEST_CLAIM = 240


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

    @cached_property
    def agenda(self) -> Agenda:
        return Agenda(self.syllabus, self.subject, self.today)

    @property
    def topic(self) -> str | None:
        """The topic in the room's settings, or else the course's topic for today."""
        return self.agenda.current[0].name if self.agenda.current else None

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        """The claims in its lines that may be raised, oldest first."""
        return tuple(filter(None, map(self.claim, self.lines)))

    @cached_property
    def is_working(self) -> bool:
        """Whether the latest messages work on some subject, and are not mostly banter."""
        return self._are_work(self.recent(len(self.lines)))

    def was_working(self, line: Line) -> bool:
        """Whether the conversation was working when this line was said."""
        lines = (*self.before(line), line)
        return self._are_work(tuple(each for each in lines if line.at - each.at < STALE))

    def _are_work(self, lines: tuple[Line, ...]) -> bool:
        # The longer view keeps one earnest remark in a casual room from passing for a discussion.
        kinds = [1 if self.is_work(line) else -is_idle(line) for line in lines]
        spans = (2, kinds[-_CONTEXT:]), (3, kinds)
        return all(odds * span.count(1) > span.count(-1) for odds, span in spans)

    def is_work(self, line: Line) -> bool:
        """A line with no text had a reader with no model, so only the owner's words can tell."""
        return has_substance(line) or (not line.text and bool(self.agenda.topic_of(line.reading)))

    def recent(self, count: int) -> tuple[Line, ...]:
        """The last few lines, less any that are stale."""
        since = self.now - STALE
        return tuple(line for line in self.lines[-count:] if line.at > since)

    def before(self, line: Line) -> tuple[Line, ...]:
        """The lines that came before one."""
        return self.lines[: -len(self.after(line)) - 1]

    def after(self, line: Line) -> tuple[Line, ...]:
        """The lines that came after one."""
        return self.lines[[each.id for each in self.lines].index(line.id) + 1 :]

    def claim(self, line: Line) -> Claim | None:
        """A line's claim, if it is fit to quote, still stands, and no turn has been about it."""
        if line.id in self.quoted or line.reading.question:
            return None
        text = self.fit_to_quote(line, line.reading.claim)
        return Claim(text=text, line=line) if text and not self._is_closed(line) else None

    def fit_to_quote(self, line: Line, words: str | None) -> str | None:
        """Some words from a line, unless they are unsafe or long, or the line names someone."""
        fits = words and len(words) <= _LONGEST_CLAIM and quote(words)
        return words if fits and not self.addresses_someone(line) else None

    def addresses_someone(self, line: Line) -> bool:
        """Whether a message is a remark to one person, or about one, and so not for quoting."""
        return line.to_bot or names_anyone(line.text, self._people, self.syllabus.words)

    def once(self, find: Callable[["Scene"], T]) -> T:
        """What `find` makes of this scene, worked out once for all the moves that ask."""
        if find not in self._found:
            self._found[find] = find(self)
        found: T = self._found[find]
        return found

    @cached_property
    def _found(self) -> dict[object, Any]:
        return {}

    @cached_property
    def _people(self) -> frozenset[str]:
        return names_of({line.author for line in self.lines})

    def _is_closed(self, line: Line) -> bool:
        """Whether its writer took it back, or it is one side of a dispute that has ended."""
        later = self.after(line)
        if is_withdrawn(line, later):
            return True
        objections = (at for at, each in enumerate(later) if each.reading.objects)
        at = next((at for at in objections if later[at].author != line.author), None)
        if at is not None and gives_way(line, later[at + 1 :]):
            return True
        before = self.before(line)[-_CONTEXT:]
        return any(
            (is_withdrawn(each, later) or gives_way(each, later))
            and (line.reading.objects or (each.reading.claim and opponent(each, (line,)) == 0))
            for each in before
            if has_substance(each) and each.author != line.author
        )

"""What a room found hard, for its teacher."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from sail_core.chat.line import Line
from sail_core.chat.names import names_of, unnamed
from sail_core.judge.engine.notes import Matter, Note, notes_on
from sail_core.judge.engine.room import MAX_LINES, Room
from sail_core.judge.playbook.agenda import Agenda
from sail_core.judge.playbook.phrasing import quote
from sail_core.judge.playbook.talk import has_substance
from sail_core.judge.store import Store

MAX_POST = 1900
"""Discord, the strictest of the services, takes 2,000 characters."""


@dataclass(frozen=True, kw_only=True)
class Remark:
    """Something that was said, with any names taken out. Escape `text` wherever you show it."""

    text: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Confusion:
    """What people said that they did not understand, on one topic."""

    topic: str | None
    """`None` for remarks that belong to no topic of the course."""
    people: int
    remarks: tuple[Remark, ...]
    """Those that are safe to show, with the latest first."""


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question to the room that nobody answered."""

    text: str
    at: datetime
    topic: str | None


@dataclass(frozen=True, kw_only=True)
class Dispute:
    """Two people's conflicting statements, which neither took back."""

    first: str
    second: str
    at: datetime
    topic: str | None


@dataclass(frozen=True, kw_only=True)
class Digest:
    """Confusions, unanswered questions and open disputes. It is false when it has none.

    The topic that confused the most people comes first, and otherwise the latest does.
    """

    room: str
    since: datetime | None = None
    confusions: tuple[Confusion, ...] = ()
    questions: tuple[Question, ...] = ()
    disputes: tuple[Dispute, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.confusions or self.questions or self.disputes)

    def __str__(self) -> str:
        """A summary that is safe to post, and short enough for one chat message."""
        for most in (5, 3, 2, 1):
            if len(text := "\n".join(self.lines(most))) <= MAX_POST:
                return text
        return "\n".join(self.lines(0))

    def lines(self, most: int | None = None) -> Iterator[str]:
        """The digest in words that are safe to post, with at most so many items in each list."""
        if not self:
            yield "No confusion, unanswered question or open dispute was found."
        if self.confusions:
            yield f"Topics that confused people ({len(self.confusions)}):"
        for confusion in self.confusions[:most]:
            topic = quote(confusion.topic or "") or "no particular topic"
            people = "people" if confusion.people > 1 else "person"
            yield f"• On {topic}: {confusion.people} {people}"
            yield from _listed("    ◦", [f"“{quote(r.text)}”" for r in confusion.remarks], most)
        if self.questions:
            yield f"Questions that nobody answered ({len(self.questions)}):"
            yield from _listed("•", [f"“{quote(each.text)}”" for each in self.questions], most)
        if self.disputes:
            yield f"Open disputes ({len(self.disputes)}):"
            sides = [f"“{quote(d.first)}” against “{quote(d.second)}”" for d in self.disputes]
            yield from _listed("•", sides, most)


def _listed(bullet: str, items: list[str], most: int | None) -> Iterator[str]:
    yield from (f"{bullet} {item}" for item in items[:most])
    if most and len(items) > most:
        yield f"{bullet} and {len(items) - most} more"


def digest(
    store: Store,
    room: Room,
    since: datetime | None = None,
    *,
    passes: Callable[[str], bool] | None = None,
) -> Digest:
    """The digest of a room, from the notes in its store and the lines that it still holds.

    `passes` screens each message again, for a reader or a veto that has changed since.
    """
    held = notes_in(room.name, (each.lines for each in room.conversations.values()))
    return summarise(room, [*store.notes(room.name), *held], since, passes=passes)


def notes_in(room: str, conversations: Iterable[Sequence[Line]]) -> Iterator[Note]:
    """The notes that a judge would take of whole conversations."""
    for lines in conversations:
        for at, line in enumerate(lines):
            yield from notes_on(room, line, lines[at + 1 : at + 1 + MAX_LINES])


def summarise(
    room: Room,
    notes: Sequence[Note],
    since: datetime | None = None,
    *,
    authors: Iterable[str] = (),
    passes: Callable[[str], bool] | None = None,
) -> Digest:
    """Group notes by the room's course. `authors` are more people whose names must not appear."""
    agenda = Agenda(room.syllabus, room.topic, date.max)
    heard = [line for note in notes for line in note.lines]
    people = names_of({*authors, *(line.author for line in heard)})
    repliers = defaultdict(set)
    for line in heard:
        repliers[line.reply_to].add(line.author)
        repliers[line.thread].add(line.author)

    def shown(line: Line, words: str | None) -> str | None:
        text = " ".join(unnamed(words or line.text, people, room.syllabus.words).split())
        return text if quote(text) and (passes is None or passes(line.text)) else None

    def topic(*lines: Line) -> str | None:
        # "I don't understand" has no topic of its own, so the line before it comes first.
        topics = (agenda.topic_of(line.reading) for line in reversed(lines))
        return next((each.name for each in topics if each), None)

    def latest(matter: Matter) -> Iterable[tuple[Line, ...]]:
        # A confusion may be noted twice. We keep the note that has the line before it too.
        found = sorted((n.lines for n in notes if n.matter is matter), key=len)
        fresh = {ls[0].id: ls for ls in found if not since or max(x.at for x in ls) >= since}
        return sorted(fresh.values(), key=lambda lines: lines[0].at, reverse=True)

    confused = defaultdict(list)
    for lines in latest(Matter.CONFUSION):
        # With neither a topic nor any subject matter, it is only someone who missed a joke.
        if (name := topic(*lines)) or any(map(has_substance, lines)):
            confused[name].append(lines[0])
    confusions = (
        Confusion(
            topic=name,
            people=len({line.author for line in lines}),
            remarks=tuple(Remark(text=t, at=x.at) for x in lines if (t := shown(x, None))),
        )
        for name, lines in confused.items()
    )
    questions: dict[str, Question] = {}
    for (line,) in latest(Matter.QUESTION):
        is_open = line.id not in room.answered and repliers[line.id] <= {line.author}
        if is_open and (text := shown(line, line.reading.question)):
            questions.setdefault(text, Question(text=text, at=line.at, topic=topic(line)))
    disputes: dict[str, Dispute] = {}
    for one, other in latest(Matter.DISPUTE):
        first, second = shown(one, one.reading.claim), shown(other, other.reading.claim)
        if first and second:
            found = Dispute(first=first, second=second, at=other.at, topic=topic(one, other))
            disputes.setdefault(other.id, found)
    return Digest(
        room=room.name,
        since=since,
        confusions=tuple(sorted(confusions, key=lambda each: (not each.topic, -each.people))),
        questions=tuple(questions.values()),
        disputes=tuple(disputes.values()),
    )

"""What a room found hard, for its teacher."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sail_core.chat.quoting import defuse
from sail_core.judge.engine.notes import Matter, notes_on
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Store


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
    """Confusions, unanswered questions and open disputes. It is false when it has none."""

    room: str
    since: datetime | None = None
    confusions: tuple[Confusion, ...] = ()
    questions: tuple[Question, ...] = ()
    disputes: tuple[Dispute, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.confusions or self.questions or self.disputes)

    def __str__(self) -> str:
        """A summary that is safe to post, and short enough for one chat message."""
        return "\n".join(self._lines())[:1900] or "Nothing is open."

    def _lines(self) -> Iterator[str]:
        for each in self.confusions:
            yield from (f"Confused: “{defuse(remark.text)}”" for remark in each.remarks)
        yield from (f"Unanswered: “{defuse(each.text)}”" for each in self.questions)
        yield from (f"Disputed: “{defuse(d.first)}”, “{defuse(d.second)}”" for d in self.disputes)


def digest(store: Store, room: Room, since: datetime | None = None) -> Digest:
    """The digest of a room, from the notes in its store and the lines that it still holds."""
    notes = list(store.notes(room.name))
    for conversation in room.conversations.values():
        for at, line in enumerate(conversation.lines):
            notes += notes_on(room.name, line, conversation.lines[at + 1 :])
    notes = [note for note in notes if not since or note.oldest >= since]
    confused, asked, disputed = ([n.lines for n in notes if n.matter is m] for m in Matter)
    remarks = tuple(Remark(text=line.text, at=line.at) for (line,) in confused)
    people = len({line.author for (line,) in confused})
    return Digest(
        room=room.name,
        since=since,
        confusions=(Confusion(topic=None, people=people, remarks=remarks),) if remarks else (),
        questions=tuple(Question(text=q.text, at=q.at, topic=None) for (q,) in asked),
        disputes=tuple(
            Dispute(first=a.text, second=b.text, at=b.at, topic=None) for a, b in disputed
        ),
    )

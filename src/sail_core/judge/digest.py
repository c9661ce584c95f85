"""What a room found hard, for its teacher."""

from dataclasses import dataclass
from datetime import datetime

from sail_core.judge.engine.notes import Note, notes_on
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Store


@dataclass(frozen=True, kw_only=True)
class Digest:
    """Confusions, unanswered questions and open disputes."""

    room: str
    notes: tuple[Note, ...]


def digest(store: Store, room: Room, since: datetime | None = None) -> Digest:
    """The digest of a room, from the notes in its store and the lines that it still holds."""
    notes = list(store.notes(room.name))
    for conversation in room.conversations.values():
        for at, line in enumerate(conversation.lines):
            notes += notes_on(room.name, line, conversation.lines[at + 1 :])
    return Digest(room=room.name, notes=tuple(n for n in notes if not since or n.oldest >= since))

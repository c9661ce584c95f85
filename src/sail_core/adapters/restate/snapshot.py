"""Lets code that expects a `Store` run on what a handler has fetched from Restate."""

from collections.abc import Iterator, Sequence

from sail_core.errors import DamagedRecordError
from sail_core.judge import Changes, Event, MemoryStore
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Room


class Snapshot(MemoryStore):
    """One room, with whatever else its commands need. A commit is only noted in `changes`."""

    def __init__(self, name: str, found: Room | DamagedRecordError | None) -> None:
        super().__init__()
        self.name, self.found = name, found
        self.signed: Receipt | None = None
        self.log: Sequence[Event] = ()
        self.noted: Sequence[Note] = ()
        self.learned: Learning | None = None
        self.changes: Changes | None = None

    def rooms(self) -> list[str]:
        return [self.name]

    def room(self, name: str) -> Room | None:
        if isinstance(self.found, DamagedRecordError):
            raise self.found
        return self.found

    def receipt(self, room: str, key: bytes) -> Receipt | None:
        return self.signed

    def learning(self, scope: str, room: str | None = None) -> Learning:
        return self.learned or Learning()

    def events(self, room: str | None = None) -> Iterator[Event]:
        return (event for event in self.log if room in (None, event.room))

    def history(self, turn: str) -> list[Event]:
        return [event for event in self.log if event.turn == turn]

    def notes(self, room: str) -> Iterator[Note]:
        return iter(self.noted)

    def commit(self, changes: Changes) -> None:
        self.changes = changes

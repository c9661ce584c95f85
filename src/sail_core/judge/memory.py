"""The default store: memory."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from threading import RLock

from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Event, Fired, Migrated, Transcript
from sail_core.judge.engine.learning import Books, Learning
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Changes, Charter
from sail_core.theory.state import require_count


@dataclass
class _Shelf:
    """Everything that belongs to one room."""

    lock: RLock = field(default_factory=RLock)
    room: Room | None = None
    receipts: dict[bytes, Receipt] = field(default_factory=dict)
    transcripts: dict[str, Transcript] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    log: dict[str, list[tuple[int, Event]]] = field(default_factory=dict)
    """Each turn's events, with their places in the whole log."""
    turns: deque[str] = field(default_factory=deque)

    def erase(self, erasure: Erasure) -> None:
        self.transcripts = {k: t for k, t in self.transcripts.items() if not erasure.reaches(t)}
        self.notes = [note for note in self.notes if not erasure.reaches(note)]
        if before := erasure.before:
            self.receipts = {k: r for k, r in self.receipts.items() if (r.at or before) >= before}


class MemoryStore:
    """Lasts as long as the process.

    It keeps the log of each room's latest `turns` turns, or of all with `turns=None`. What older
    turns taught is kept, but they can no longer be retracted or audited.
    """

    def __init__(self, *, turns: int | None = 1000) -> None:
        if turns is not None:
            require_count("turns", turns, least=1)
        self._limit = turns
        self._lock = RLock()  # Held only to read or commit, and never while a room steps.
        self._charter: Charter | None = None
        self._shelves: defaultdict[str, _Shelf] = defaultdict(_Shelf)
        self._turns: dict[str, list[tuple[int, Event]]] = {}
        self._books = Books()
        self._opted_out: set[str] = set()
        self._position = count()

    def transaction(self, room: str) -> AbstractContextManager[object]:
        with self._lock:
            return self._shelves[room].lock

    def commit(self, changes: Changes) -> None:
        with self._lock:
            shelf = self._shelves[changes.room.name]
            shelf.room = changes.room
            for erasure in changes.erasures:
                shelf.erase(erasure)
            if changes.receipt is not None:
                shelf.receipts[changes.receipt.key] = changes.receipt
            for record in changes.records:
                if isinstance(record, Note):
                    shelf.notes.append(record)
                else:
                    shelf.transcripts[record.turn] = record
            for event in changes.events:
                self._append(event, changes.half_life)

    def _append(self, event: Event, half_life: float | None) -> None:
        self._books.add(event, half_life)
        shelf = self._shelves[event.room]
        if isinstance(event, Fired):
            if len(shelf.turns) == self._limit:
                oldest = shelf.turns.popleft()
                del shelf.log[oldest], self._turns[oldest]
                shelf.transcripts.pop(oldest, None)
            shelf.turns.append(event.turn)
            self._turns[event.turn] = shelf.log[event.turn] = []
        if not event.turn or event.turn in shelf.log:
            shelf.log.setdefault(event.turn, []).append((next(self._position), event))

    def room(self, name: str) -> Room | None:
        shelf = self._shelves.get(name)
        return shelf.room if shelf else None

    def rooms(self) -> list[str]:
        with self._lock:
            return sorted(name for name, shelf in self._shelves.items() if shelf.room)

    def due(self, now: datetime, stale: datetime) -> list[str]:
        def is_due(room: Room) -> bool:
            return any(t and t <= limit for t, limit in ((room.due, now), (room.oldest, stale)))

        return [name for name in self.rooms() if (room := self.room(name)) and is_due(room)]

    def receipt(self, room: str, key: bytes) -> Receipt | None:
        shelf = self._shelves.get(room)
        return shelf.receipts.get(key) if shelf else None

    def learning(self, scope: str, room: str | None = None) -> Learning:
        with self._lock:
            return self._books.learning(scope, room)

    def scopes(self) -> list[str]:
        with self._lock:
            return sorted({scope for scope, _ in self._books.accounts})

    def events(self, room: str | None = None) -> Iterator[Event]:
        with self._lock:
            logs = [log for shelf in self._of(room) for log in shelf.log.values()]
            return (event for _, event in sorted(entry for log in logs for entry in log))

    def history(self, turn: str) -> list[Event]:
        with self._lock:
            return [event for _, event in self._turns.get(turn, ())]

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]:
        with self._lock:
            return iter([each for shelf in self._of(room) for each in shelf.transcripts.values()])

    def notes(self, room: str) -> Iterator[Note]:
        with self._lock:
            return iter([note for shelf in self._of(room) for note in shelf.notes])

    def _of(self, room: str | None) -> list[_Shelf]:
        names = sorted(self._shelves) if room is None else [room]
        return [self._shelves[name] for name in names if name in self._shelves]

    def charter(self) -> Charter | None:
        return self._charter

    def put_charter(
        self, charter: Charter, migration: Migrated | None, half_life: float | None
    ) -> None:
        with self._lock:
            self._charter = charter
            if migration is not None:
                self._append(migration, half_life)

    def is_opted_out(self, person: str) -> bool:
        return person in self._opted_out

    def put_opted_out(self, person: str, opted_out: bool) -> None:
        (self._opted_out.add if opted_out else self._opted_out.discard)(person)

    def scrub(self) -> None:
        """Memory holds no second copy."""

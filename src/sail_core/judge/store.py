"""Where a judge keeps its state, and the default place: memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import count
from threading import RLock
from typing import Protocol, runtime_checkable

from msgspec import Struct

from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Event, Key, Transcript
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.room import Room
from sail_core.theory.state import require_count


class Charter(Struct, frozen=True, kw_only=True):
    """Whose store this is."""

    playbook: str
    moves: tuple[Key, ...]
    seed: int


@runtime_checkable
class Store(Protocol):
    """A log of events, the snapshots that they led to, and the transcripts beside them."""

    def transaction(self) -> AbstractContextManager[object]:
        """Shut out other writers. Every `put_`, `append` and `erase` is made inside one."""

    def charter(self) -> Charter | None: ...

    def room(self, name: str) -> Room | None: ...

    def rooms(self, *, due: datetime | None = None) -> list[str]:
        """The names of all rooms, or of those whose `Room.due` has come, in order."""

    def learning(self, scope: str) -> Learning: ...

    def scopes(self) -> list[str]: ...

    def events(self, room: str | None = None) -> Iterator[Event]:
        """One room's events or everyone's, in the order in which they happened."""

    def history(self, turn: str) -> list[Event]:
        """One turn's events, oldest first."""

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]: ...

    def put_charter(self, charter: Charter) -> None: ...

    def put_room(self, room: Room) -> None: ...

    def put_learning(self, scope: str, learning: Learning) -> None: ...

    def append(self, events: Iterable[Event], transcripts: Iterable[Transcript] = ()) -> None: ...

    def erase(self, room: str, erasure: Erasure) -> None:
        """Drop each of a room's transcripts that has a line which the erasure covers."""

    def scrub(self) -> None:
        """Outside a transaction, destroy any copies of what has been erased since the last time."""


class MemoryStore:
    """Lasts as long as the process.

    It keeps the log of each room's latest `turns` turns, or of all with `turns=None`. What older
    turns taught is kept, but they can no longer be retracted or audited.
    """

    def __init__(self, *, turns: int | None = 1000) -> None:
        if turns is not None:
            require_count("turns", turns, least=1)
        self._limit = turns
        self._lock = RLock()
        self._charter: Charter | None = None
        self._rooms: dict[str, Room] = {}
        self._learning: dict[str, Learning] = {}
        self._position = count()
        self._log: dict[str, list[tuple[int, Event]]] = {}
        self._turns: dict[str, deque[str]] = {}
        self._transcripts: dict[str, dict[str, Transcript]] = {}

    def transaction(self) -> AbstractContextManager[object]:
        return self._lock

    def charter(self) -> Charter | None:
        return self._charter

    def room(self, name: str) -> Room | None:
        return self._rooms.get(name)

    def rooms(self, *, due: datetime | None = None) -> list[str]:
        with self._lock:
            return sorted(
                name
                for name, room in self._rooms.items()
                if due is None or ((time := room.due) is not None and time <= due)
            )

    def learning(self, scope: str) -> Learning:
        return self._learning.get(scope, {})

    def scopes(self) -> list[str]:
        with self._lock:
            return sorted(self._learning)

    def events(self, room: str | None = None) -> Iterator[Event]:
        with self._lock:
            turns = self._log if room is None else self._turns.get(room, ())
            entries = [entry for turn in turns for entry in self._log[turn]]
        return (event for _, event in sorted(entries))

    def history(self, turn: str) -> list[Event]:
        with self._lock:
            return [event for _, event in self._log.get(turn, ())]

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]:
        with self._lock:
            rooms = sorted(self._transcripts) if room is None else [room]
            return iter([t for name in rooms for t in self._transcripts.get(name, {}).values()])

    def put_charter(self, charter: Charter) -> None:
        self._charter = charter

    def put_room(self, room: Room) -> None:
        self._rooms[room.name] = room

    def put_learning(self, scope: str, learning: Learning) -> None:
        self._learning[scope] = learning

    def append(self, events: Iterable[Event], transcripts: Iterable[Transcript] = ()) -> None:
        for transcript in transcripts:
            self._transcripts.setdefault(transcript.room, {})[transcript.turn] = transcript
        for event in events:
            if event.turn not in self._log:
                turns = self._turns.setdefault(event.room, deque())
                if len(turns) == self._limit:
                    oldest = turns.popleft()
                    del self._log[oldest]
                    self._transcripts.get(event.room, {}).pop(oldest, None)
                turns.append(event.turn)
            self._log.setdefault(event.turn, []).append((next(self._position), event))

    def erase(self, room: str, erasure: Erasure) -> None:
        for transcript in self.transcripts(room):
            if any(map(erasure.covers, transcript.lines)):
                del self._transcripts[room][transcript.turn]

    def scrub(self) -> None:
        """Memory holds no second copy."""

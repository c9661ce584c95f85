"""What a judge needs of the place where it keeps its state."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Protocol, runtime_checkable

from msgspec import Struct

from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Event, Key, Migrated, Transcript
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Room


class Charter(Struct, frozen=True, kw_only=True):
    """Whose store this is."""

    playbook: str
    moves: tuple[Key, ...]
    seed: int


class Changes(Struct, frozen=True, kw_only=True):
    """All that some commands did to one room. A store keeps all of it or none."""

    room: Room
    erasures: tuple[Erasure, ...] = ()
    """Applied first. Drop each of the room's records that one `reaches`, and if it has a `before`,
    each receipt from before then."""
    receipt: Receipt | None = None
    records: tuple[Transcript | Note, ...] = ()
    events: tuple[Event, ...] = ()
    """Append them, and `learn` each `Outcome` into the accounts as they stand at the commit."""
    half_life: float | None = None


@runtime_checkable
class Store(Protocol):
    """Rooms, a log of events, what was learned from it, and the text that expires beside it.

    `sail_core.testing.store_tests` checks an implementation.
    """

    def transaction(self, room: str) -> AbstractContextManager[object]:
        """Shut out other writers of this room. The empty name stands for the charter."""

    def commit(self, changes: Changes) -> None:
        """Keep a room's changes. It is the last call inside that room's transaction."""

    def room(self, name: str) -> Room | None:
        """Raise `DamagedRecordError` if it cannot be decoded. A commit must still replace it."""

    def rooms(self) -> list[str]:
        """The names of all rooms, in order."""

    def due(self, now: datetime, stale: datetime) -> list[str]:
        """The rooms with `Room.due <= now` or `Room.oldest <= stale`, in order."""

    def receipt(self, room: str, key: bytes) -> Receipt | None: ...

    def learning(self, scope: str, room: str | None = None) -> Learning:
        """The accounts of a scope, and those of one room in it."""

    def scopes(self) -> list[str]: ...

    def events(self, room: str | None = None) -> Iterator[Event]:
        """One room's events or everyone's, in the order in which they happened."""

    def history(self, turn: str) -> list[Event]:
        """One turn's events, oldest first."""

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]: ...

    def notes(self, room: str) -> Iterator[Note]: ...

    def charter(self) -> Charter | None: ...

    def put_charter(
        self, charter: Charter, migration: Migrated | None, half_life: float | None
    ) -> None:
        """Inside the charter's transaction, replace it, and log and apply any migration."""

    def is_opted_out(self, person: str) -> bool:
        """A person is known by a digest of their id, which the judge makes."""

    def put_opted_out(self, person: str, opted_out: bool) -> None: ...

    def scrub(self) -> None:
        """Outside a transaction, destroy leftover copies of erased text, whoever erased it."""

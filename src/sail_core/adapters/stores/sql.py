"""The `Store` protocol over SQL, which `SqliteStore` and `PostgresStore` share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Self

from sail_core.adapters.stores.database import Codec, Database
from sail_core.adapters.stores.ledger import Ledger
from sail_core.adapters.stores.receipts import Receipts
from sail_core.adapters.stores.records import Records
from sail_core.adapters.stores.rooms import Rooms
from sail_core.judge.engine.events import Event, Migrated, Transcript
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Changes, Charter


class SqlStore:
    """A store in a database. Close it when you are done, or use it in a `with` block.

    A damaged record is reported to the logger `sail_core.store`. A damaged event, transcript or
    note is left out, and damaged learning is worked out again from the events.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._rooms, self._receipts = Rooms(db), Receipts(db)
        self._records, self._ledger = Records(db), Ledger(db)
        self._charter = Codec[Charter](db, "charter", Charter)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._db.name!r})"

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def transaction(self, room: str) -> AbstractContextManager[object]:
        return self._db.transaction(room)

    def commit(self, changes: Changes) -> None:
        name = changes.room.name
        self._rooms.save(changes.room)
        for erasure in changes.erasures:
            self._db.note_erasure()
            self._records.erase(name, erasure)
            if erasure.before is not None:
                self._receipts.expire(name, erasure.before)
        if changes.receipt is not None:
            self._receipts.put(name, changes.receipt)
        for record in changes.records:
            self._records.add(record)
        self._ledger.append(changes.events, changes.half_life)  # Last, as it locks the log.

    def room(self, name: str) -> Room | None:
        return self._rooms.load(name)

    def rooms(self) -> list[str]:
        return self._rooms.names()

    def due(self, now: datetime, stale: datetime) -> list[str]:
        return self._rooms.due(now, stale)

    def receipt(self, room: str, key: bytes) -> Receipt | None:
        return self._receipts.get(room, key)

    def learning(self, scope: str, room: str | None = None) -> Learning:
        return self._ledger.learning(scope, room)

    def scopes(self) -> list[str]:
        return self._ledger.scopes()

    def events(self, room: str | None = None) -> Iterator[Event]:
        return self._ledger.events(room)

    def history(self, turn: str) -> list[Event]:
        return self._ledger.history(turn)

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]:
        return self._records.transcripts(room)

    def notes(self, room: str) -> Iterator[Note]:
        return self._records.notes(room)

    def charter(self) -> Charter | None:
        rows = self._db.run("SELECT body FROM sail_charter")
        return self._charter.salvage(rows[0][0]) if rows else None

    def put_charter(
        self, charter: Charter, migration: Migrated | None, half_life: float | None
    ) -> None:
        self._db.run(
            "INSERT INTO sail_charter VALUES (1, ?)"
            " ON CONFLICT (id) DO UPDATE SET body = excluded.body",
            self._charter.encode(charter),
        )
        if migration is not None:
            self._ledger.append([migration], half_life)

    def is_opted_out(self, person: str) -> bool:
        return bool(self._db.run("SELECT 1 FROM sail_opted_out WHERE person = ?", person))

    def put_opted_out(self, person: str, opted_out: bool) -> None:
        if opted_out:
            self._db.run("INSERT INTO sail_opted_out VALUES (?) ON CONFLICT DO NOTHING", person)
        else:
            self._db.run("DELETE FROM sail_opted_out WHERE person = ?", person)

    def scrub(self) -> None:
        self._db.scrub()

"""A judge's store in one SQLite file, which threads and processes can share."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Any, Self, TypeVar

import msgspec

from sail_core.errors import StoreError
from sail_core.judge import Erasure, Event, Transcript
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Charter

T = TypeVar("T")

FORMAT = 1
_APPLICATION = int.from_bytes(b"SAIL")
_PAGE = 4096
_BATCH = 1000

# People's words are only in `rooms.state` and `transcripts.body`, each behind a page of zeros.
# That puts them on overflow pages, which secure_delete wipes when it frees them. It does not
# wipe the stale copies that rebalancing leaves on the B-tree's own pages.
_SCHEMA = (
    "CREATE TABLE charter (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL)",
    "CREATE TABLE learning (scope TEXT PRIMARY KEY, tallies TEXT NOT NULL)",
    "CREATE TABLE agenda (room TEXT PRIMARY KEY, due REAL) WITHOUT ROWID",
    "CREATE TABLE rooms (room TEXT PRIMARY KEY, gap BLOB, state TEXT NOT NULL)",
    "CREATE TABLE events (seq INTEGER PRIMARY KEY, room TEXT, turn TEXT, body TEXT NOT NULL)",
    "CREATE INDEX events_by_room ON events (room)",
    "CREATE INDEX events_by_turn ON events (turn)",
    "CREATE TABLE transcripts"
    " (seq INTEGER PRIMARY KEY, room TEXT, oldest REAL, gap BLOB, body TEXT NOT NULL)",
    "CREATE INDEX transcripts_by_room ON transcripts (room)",
    *(
        f"CREATE TRIGGER no_{change.lower()} BEFORE {change} ON events"
        " BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END"
        for change in ("UPDATE", "DELETE")
    ),
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)

_CHARTER = msgspec.json.Decoder(Charter)
_ROOM = msgspec.json.Decoder(Room)
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_TRANSCRIPT = msgspec.json.Decoder(Transcript)


class SqliteStore:
    """Keeps the event log, and a snapshot of each room and scope, with one commit per message.

    A commit survives a power cut. `timeout` is how many seconds to wait for another writer.
    With `readonly` the file must exist. Open a store anew in each process: none survives a fork.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, timeout: float = 10.0, readonly: bool = False
    ) -> None:
        self.path = Path(path)
        self._timeout = timeout
        self._lock = RLock()
        self._journal_has_erased_text = True  # A crash may have come between erase and scrub.
        try:
            if readonly:
                self.path.stat()
            else:
                with suppress(FileExistsError):
                    self.path.touch(mode=0o600, exist_ok=False)
            self._db = sqlite3.connect(
                f"{self.path.resolve().as_uri()}?mode=rw",
                uri=True,
                timeout=0.02,
                isolation_level=None,
                check_same_thread=False,
            )
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{self.path}: {getattr(error, 'strerror', error)}") from error
        try:
            self._prepare(readonly)
        except BaseException:
            self._db.close()
            raise

    def _prepare(self, readonly: bool) -> None:
        blank = self._is_blank()  # Refuses a foreign file before anything is written to it.
        if readonly:
            if blank:
                raise StoreError(f"{self.path} is empty: no judge has used it")
            self._run("PRAGMA query_only = ON")
            return
        if blank:
            self.path.chmod(0o600)
        settings = (f"page_size = {_PAGE}", "journal_mode = WAL", "synchronous = FULL")
        for setting in (*settings, "secure_delete = ON"):
            self._run(f"PRAGMA {setting}")
        if blank:
            with self.transaction():
                if self._is_blank():  # Another process may have got there first.
                    for statement in _SCHEMA:
                        self._run(statement)

    def _is_blank(self) -> bool:
        [(application, version, tables)] = self._run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if (application, version, tables) == (0, 0, 0):
            return True
        if application != _APPLICATION:
            raise StoreError(f"{self.path} is not a judge's store, but some other database")
        if version != FORMAT:
            raise StoreError(
                f"{self.path} is in format version {version}, and this sail-core reads version "
                f"{FORMAT}: it needs a newer sail-core"
            )
        return False

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            try:
                self._run("BEGIN IMMEDIATE")
                yield
                self._run("COMMIT")
            except BaseException:
                with suppress(sqlite3.Error):  # SQLite may have rolled back already.
                    self._db.rollback()
                raise

    def charter(self) -> Charter | None:
        return self._one(_CHARTER, "SELECT body FROM charter")

    def room(self, name: str) -> Room | None:
        return self._one(_ROOM, "SELECT state FROM rooms WHERE room = ?", name)

    def rooms(self, *, due: datetime | None = None) -> list[str]:
        query = "SELECT room FROM agenda WHERE ?1 IS NULL OR due <= ?1 ORDER BY room"
        return [name for (name,) in self._run(query, _seconds(due))]

    def learning(self, scope: str) -> Learning:
        return dict(self._one(TALLIES, "SELECT tallies FROM learning WHERE scope = ?", scope) or ())

    def scopes(self) -> list[str]:
        return [scope for (scope,) in self._run("SELECT scope FROM learning ORDER BY scope")]

    def events(self, room: str | None = None) -> Iterator[Event]:
        return self._scan(_EVENT, "events", room)

    def history(self, turn: str) -> list[Event]:
        rows = self._run("SELECT body FROM events WHERE turn = ? ORDER BY seq", turn)
        return [self._decode(_EVENT, body) for (body,) in rows]

    def transcripts(self, room: str | None = None) -> Iterator[Transcript]:
        return self._scan(_TRANSCRIPT, "transcripts", room)

    def put_charter(self, charter: Charter) -> None:
        self._run("REPLACE INTO charter VALUES (1, ?)", _json(charter))

    def put_room(self, room: Room) -> None:
        self._run(
            f"INSERT INTO rooms VALUES (?, zeroblob({_PAGE}), ?)"
            " ON CONFLICT (room) DO UPDATE SET state = excluded.state",
            room.name,
            _json(room),
        )
        self._run(
            "INSERT INTO agenda VALUES (?, ?)"
            " ON CONFLICT (room) DO UPDATE SET due = excluded.due WHERE due IS NOT excluded.due",
            room.name,
            _seconds(room.due),
        )

    def put_learning(self, scope: str, learning: Learning) -> None:
        self._run("REPLACE INTO learning VALUES (?, ?)", scope, encode_learning(learning).decode())

    def append(self, events: Iterable[Event], transcripts: Iterable[Transcript] = ()) -> None:
        for event in events:
            self._run(
                "INSERT INTO events VALUES (NULL, ?, ?, ?)", event.room, event.turn, _json(event)
            )
        for transcript in transcripts:
            self._run(
                f"INSERT INTO transcripts VALUES (NULL, ?, ?, zeroblob({_PAGE}), ?)",
                transcript.room,
                _seconds(min((line.at for line in transcript.lines), default=None)),
                _json(transcript),
            )

    def erase(self, room: str, erasure: Erasure) -> None:
        self._journal_has_erased_text = True
        query = "SELECT seq, body FROM transcripts WHERE room = ?1 AND (?2 IS NULL OR oldest <= ?2)"
        for seq, body in self._run(query, room, _seconds(erasure.before)):
            if any(map(erasure.covers, self._decode(_TRANSCRIPT, body).lines)):
                self._run("DELETE FROM transcripts WHERE seq = ?", seq)

    def scrub(self) -> None:
        """Empty the write-ahead log, which holds earlier versions of each page."""
        deadline = time.monotonic() + self._timeout
        while not self._journal_is_clean():
            if time.monotonic() > deadline:
                raise StoreError(
                    f"{self.path}: the text is erased, but another connection is keeping it in "
                    "the journal; try again when that one has finished"
                )
            time.sleep(0.001)

    def _journal_is_clean(self) -> bool:
        with self._lock:
            if self._journal_has_erased_text:
                [(blocked, _, _)] = self._run("PRAGMA wal_checkpoint(TRUNCATE)")
                self._journal_has_erased_text = bool(blocked)
            return not self._journal_has_erased_text

    def _run(self, statement: str, *values: object) -> Sequence[Any]:
        # SQLite's own wait backs off until a busy writer can starve this one, and does not cover
        # a change of journal mode. So it is kept short, and repeated here.
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                with self._lock:
                    return self._db.execute(statement, values).fetchall()
            except sqlite3.Error as error:
                busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not busy or time.monotonic() > deadline:
                    raise StoreError(f"{self.path}: {error}") from error
                time.sleep(0.001)

    def _one(self, decoder: msgspec.json.Decoder[T], query: str, *values: object) -> T | None:
        rows = self._run(query, *values)
        return self._decode(decoder, rows[0][0]) if rows else None

    def _scan(self, decoder: msgspec.json.Decoder[T], table: str, room: str | None) -> Iterator[T]:
        """In batches, so that a slow reader neither fills memory nor holds a lock."""
        where, values = ("", ()) if room is None else ("AND room = ?", (room,))
        query = f"SELECT seq, body FROM {table} WHERE seq > ? {where} ORDER BY seq LIMIT {_BATCH}"
        last = 0
        while rows := self._run(query, last, *values):
            yield from (self._decode(decoder, body) for _, body in rows)
            last = rows[-1][0]

    def _decode(self, decoder: msgspec.json.Decoder[T], body: str) -> T:
        try:
            return decoder.decode(body)
        except msgspec.DecodeError as error:
            raise StoreError(f"{self.path} holds a damaged record: {error}") from error


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


def _seconds(at: datetime | None) -> float | None:
    return None if at is None else at.timestamp()

"""The little that differs between SQLite and PostgreSQL, and how a record becomes a row."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from sail_core.errors import DamagedRecordError, UsageError

T = TypeVar("T")

_log = logging.getLogger("sail_core.store")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_BATCH = 1000


class Database(Protocol):
    """A connection, or several, that threads may share. Every failure is a `StoreError`."""

    name: str
    """What to call it in an error. It holds no password."""
    gap: bytes
    """What to put in front of a record that holds people's words."""

    def run(self, statement: str, *values: object) -> Sequence[Any]:
        """The rows of one statement, which marks each value with a question mark."""

    def transaction(self, room: str) -> AbstractContextManager[object]:
        """Shut out other writers of this room, and keep all of this thread's writes or none."""

    def lock_log(self) -> None:
        """Shut out other writers of events and learning until the transaction ends."""

    def note_erasure(self) -> None:
        """Record, inside the transaction that erases text, that `scrub` has work to do."""

    def scrub(self) -> None:
        """Destroy leftover copies of erased text."""

    def close(self) -> None: ...


class Codec(Generic[T]):
    """Stores one type of record: as JSON, or as MessagePack behind the gap if it holds `words`."""

    def __init__(self, db: Database, what: str, kind: Any, *, words: bool = False) -> None:
        self._db, self._what, self._words = db, what, words
        self._decoder = (msgspec.msgpack if words else msgspec.json).Decoder(kind)

    def encode(self, record: T) -> bytes | str:
        try:
            if self._words:
                return self._db.gap + msgspec.msgpack.encode(record)
            return msgspec.json.encode(record).decode()
        except (TypeError, ValueError, OverflowError) as error:
            raise UsageError(f"this {self._what} cannot be stored: {_kind(error)}") from None

    def decode(self, body: Any) -> T:
        try:
            stored = memoryview(body)[len(self._db.gap) :] if self._words else body
            record: T = self._decoder.decode(stored)
        except (msgspec.MsgspecError, TypeError, ValueError, RecursionError) as error:
            raise self.damage(_kind(error)) from None
        return record

    def salvage(self, body: Any) -> T | None:
        """The record, or `None` and a line in the log if it is damaged."""
        try:
            return self.decode(body)
        except DamagedRecordError as error:
            _log.error("%s", error)
            return None

    def damage(self, cause: str) -> DamagedRecordError:
        return DamagedRecordError(f"{self._db.name} holds a damaged {self._what} ({cause})")

    def scan(self, table: str, **matching: object) -> Iterator[T]:
        """A table's sound records, in batches, so that a slow reader holds no lock."""
        given = {column: value for column, value in matching.items() if value is not None}
        where = "".join(f" AND {column} = ?" for column in given)
        query = f"SELECT seq, body FROM {table} WHERE seq > ?{where} ORDER BY seq LIMIT {_BATCH}"
        last = 0
        while True:
            rows = self._db.run(query, last, *given.values())
            yield from (record for _, body in rows if (record := self.salvage(body)) is not None)
            if len(rows) < _BATCH:
                return
            last = rows[-1][0]


def micros(at: datetime | None) -> int | None:
    """A time as a column holds it."""
    return None if at is None else (at - _EPOCH) // timedelta(microseconds=1)


def _kind(error: Exception) -> str:
    return type(error).__name__  # Its message might quote the record.

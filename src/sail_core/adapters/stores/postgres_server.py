"""Connections to a PostgreSQL server: one for each thread that is using it at the moment."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from math import ceil
from typing import Any, TypeAlias

from sail_core.errors import StoreError, UsageError, needs_extra

with needs_extra("postgres"):
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg.pq import TransactionStatus

_Connection: TypeAlias = psycopg.Connection[tuple[Any, ...]]

_MAX_IDLE = 8


class PostgresServer:
    """A `Database` that locks one room at a time, with locks that end with the transaction."""

    gap = b""

    def __init__(self, url: str, *, timeout: float, readonly: bool) -> None:
        given = _parse(url)
        self.name = "the PostgreSQL database" + (f" {db!r}" if (db := given.get("dbname")) else "")
        self._secrets = [given[key] for key in ("password", "sslpassword") if given.get(key)]
        self._milliseconds = max(ceil(timeout * 1000), 1)
        # Without the last three, a server that has vanished would hang a call for many minutes.
        self._options = {
            "fallback_application_name": "sail-core",
            "client_encoding": "UTF8",
            "connect_timeout": max(ceil(timeout), 2),
            "keepalives_idle": max(ceil(timeout), 2),
            "tcp_user_timeout": max(self._milliseconds, 2000),
            **given,
        }
        self._readonly, self._closed = readonly, False
        self._idle: list[_Connection] = []
        self._lock, self._thread = threading.Lock(), threading.local()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def run(self, statement: str, *values: object) -> Sequence[Any]:
        if (connection := getattr(self._thread, "connection", None)) is not None:
            return self._execute(connection, statement, values)
        with self._starting_with(statement, values) as (_, rows):
            return rows

    @contextmanager
    def transaction(self, room: str) -> Iterator[None]:
        # Each statement must see what was committed while this one waited for its lock.
        begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_locking(f'room {room}')}"
        with self._starting_with(begin, ()) as (connection, _):
            self._thread.connection = connection
            try:
                yield
            finally:
                self._thread.connection = None
            self._execute(connection, "COMMIT", ())

    def lock_log(self) -> None:
        """All rooms share this lock, so the server drops a process that freezes while it has it."""
        patience = max(self._milliseconds // 2, 1000)
        self.run(f"SET LOCAL idle_in_transaction_session_timeout = {patience}; {_locking('log')}")

    def note_erasure(self) -> None:
        """There is nothing that `scrub` could do."""

    def scrub(self) -> None:
        """Deleted rows are the server's to vacuum, and no client can overwrite its journal."""

    @contextmanager
    def _starting_with(
        self, statement: str, values: Sequence[object]
    ) -> Iterator[tuple[_Connection, Sequence[Any]]]:
        """Borrow a connection and run a first statement on it, which must be safe to repeat."""
        while True:
            idle = self._take_idle()
            connection = idle or self._connect()
            try:
                try:
                    rows = self._execute(connection, statement, values)
                except StoreError:
                    if idle is not None and connection.broken:
                        continue  # It was dropped while it lay idle.
                    raise
                yield connection, rows
                return
            finally:
                self._give_back(connection)

    def _take_idle(self) -> _Connection | None:
        with self._lock:
            if self._closed:
                raise StoreError(f"{self.name}: the store is closed")
            return self._idle.pop() if self._idle else None

    def _connect(self) -> _Connection:
        with self._reporting():
            connection = psycopg.connect(autocommit=True, **self._options)
        try:
            self._execute(connection, f"SET lock_timeout = {self._milliseconds}", ())
            if self._readonly:
                self._execute(connection, "SET default_transaction_read_only = on", ())
        except BaseException:
            connection.close()
            raise
        return connection

    def _give_back(self, connection: _Connection) -> None:
        if connection.info.transaction_status != TransactionStatus.ACTIVE:
            with suppress(psycopg.Error):
                connection.rollback()
        with self._lock:
            sound = connection.info.transaction_status == TransactionStatus.IDLE
            if sound and not self._closed and len(self._idle) < _MAX_IDLE:
                self._idle.append(connection)
                return
        connection.close()

    def _execute(
        self, connection: _Connection, statement: str, values: Sequence[object]
    ) -> Sequence[Any]:
        with self._reporting():
            if values:
                cursor = connection.execute(statement.replace("?", "%s"), values, binary=True)
            else:
                cursor = connection.execute(statement, prepare=False)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Raise one line with no password, and without the detail, which can quote a row."""
        try:
            yield
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            for secret in self._secrets:
                cause = cause.replace(secret, "***")
            raise StoreError(f"{self.name}: {cause}") from None


def _parse(url: str) -> dict[str, Any]:
    """The parser's own errors quote the string, so they are not passed on."""
    if not isinstance(url, str):
        raise UsageError(f"a connection string must be a str, not {type(url).__name__}")
    with suppress(psycopg.Error, ValueError):
        given = conninfo_to_dict(url)
        # An unescaped @ or / in a password spills it into parts that errors do show.
        shown = [str(given.get(part, "")) for part in ("host", "port", "dbname")]
        if "://" not in url or not any("@" in part for part in shown):
            return given
    raise StoreError(
        "that is not a PostgreSQL connection string such as postgresql://user:password@host/name; "
        "percent-encode any @, /, % or space in a password"
    )


def _locking(name: str) -> str:
    """Advisory locks span a database, so the key also depends on which schema has the store."""
    key = int.from_bytes(blake2b(name.encode(), digest_size=7).digest())
    return f"SELECT pg_advisory_xact_lock(hashtextextended(current_schema(), {key}))"

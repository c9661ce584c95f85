"""One connection to a SQLite file.

Only SQLite may open a file that exists. When a process closes any descriptor of a file, POSIX drops
all of that process's locks on it, and another process may then delete the live journal.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock, RLock
from typing import Any

from sail_core.errors import StoreError

PAGE = 4096

_creating = Lock()


class SqliteFile:
    """A `Database` in one file. Its writers take turns, whichever rooms they write."""

    # A page of zeros puts the words behind it on overflow pages, which secure_delete wipes when it
    # frees them. It does not wipe the stale copies that rebalancing leaves on a B-tree's own pages.
    gap = bytes(PAGE)

    def __init__(self, path: Path, *, timeout: float, readonly: bool) -> None:
        self.name, self._timeout = str(path), timeout
        self._lock = RLock()
        self._scrubbed: object = None  # A crash may have come between an erasure and its scrub.
        try:
            if readonly:
                self._db = _connect_to_read(path.resolve(strict=True))
            else:
                with _creating:  # No thread may lock the new file before `touch` has closed it.
                    with suppress(FileExistsError):
                        path.touch(mode=0o600, exist_ok=False)
                    self._db = _connect(path.resolve(), "mode=rw")
        except (OSError, ValueError, sqlite3.Error) as error:
            raise StoreError(f"{path}: {getattr(error, 'strerror', error)}") from error

    def detach(self) -> None:
        """Carry on with a private, temporary copy, and leave the file as it is."""
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        try:
            self._db.backup(copy)
        except sqlite3.Error as error:
            copy.close()
            raise StoreError(f"{self.name}: {error}") from error
        self._db.close()
        self._db, copy.text_factory = copy, _text

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def run(self, statement: str, *values: object) -> Sequence[Any]:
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
                    raise StoreError(f"{self.name}: {error}") from error
                time.sleep(0.001)

    @contextmanager
    def transaction(self, room: str) -> Iterator[None]:
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            try:
                yield
                self.run("COMMIT")
            except BaseException:
                with suppress(sqlite3.Error):  # SQLite may have rolled back already.
                    self._db.rollback()
                raise

    def lock_log(self) -> None:
        """The transaction has locked the whole file."""

    def note_erasure(self) -> None:
        """The count is in the file, so that any process can tell when to empty the journal."""
        self.run("UPDATE sail_erasures SET count = count + 1")

    def scrub(self) -> None:
        """Empty the write-ahead log, which holds earlier versions of each page."""
        erasures = self.run("SELECT count FROM sail_erasures")
        deadline = time.monotonic() + self._timeout
        while erasures != self._scrubbed:
            [(blocked, _, _)] = self.run("PRAGMA wal_checkpoint(TRUNCATE)")
            if not blocked:
                self._scrubbed = erasures
            elif time.monotonic() > deadline:
                raise StoreError(
                    f"{self.name}: the text is erased, but another connection is keeping it in "
                    "the journal; try again when that one has finished"
                )
            else:
                time.sleep(0.001)


def _connect(path: Path, options: str) -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{path.as_uri()}?{options}",
        uri=True,
        timeout=0.02,
        isolation_level=None,
        check_same_thread=False,
    )
    db.text_factory = _text
    return db


def _text(stored: bytes) -> str:
    """Damage to one row must not fail the whole query that meets it."""
    return stored.decode(errors="replace")


def _connect_to_read(path: Path) -> sqlite3.Connection:
    """Open a file so that it does not change, even where SQLite cannot make its two side files."""
    journal, index = (Path(f"{path}-{suffix}").exists() for suffix in ("wal", "shm"))
    effective = os.access in os.supports_effective_ids
    writable = all(
        os.access(each, os.W_OK, effective_ids=effective) for each in (path, path.parent)
    )
    if not journal:
        # No judge has it open. Only a connection that may write removes the side files after it.
        return _connect(path, "mode=rw" if writable else "immutable=1")
    if index or writable:
        return _connect(path, "mode=ro")
    # A copy with its journal. SQLite indexes that in memory only for a file's sole user.
    db = _connect(path, "mode=ro&vfs=unix-none" if os.name == "posix" else "mode=ro")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db

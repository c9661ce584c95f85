"""A judge's store in one SQLite file, which threads and processes can share."""

import os
from pathlib import Path

from sail_core.adapters.stores.schema import FORMAT, require_known, tables
from sail_core.adapters.stores.sql import SqlStore
from sail_core.adapters.stores.sqlite_file import PAGE, SqliteFile
from sail_core.adapters.stores.upgrade import upgrade
from sail_core.errors import StoreError

_APPLICATION = int.from_bytes(b"SAIL")
_SETTINGS = (
    f"page_size = {PAGE}",
    "journal_mode = WAL",
    "synchronous = FULL",
    "secure_delete = ON",
    "foreign_keys = ON",
)
_SCHEMA = (
    *tables(serial="INTEGER PRIMARY KEY", bytes="BLOB", compact="WITHOUT ROWID"),
    *(
        f"CREATE TRIGGER sail_no_{change.lower()} BEFORE {change} ON sail_events"
        " BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END"
        for change in ("UPDATE", "DELETE")
    ),
    "CREATE TABLE sail_erasures AS SELECT 0 AS count",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


class SqliteStore(SqlStore):
    """Keeps a judge's state in a file, with one commit for each message.

    A commit survives a power cut. `timeout` is how many seconds to wait for another writer.
    With `readonly` the file must exist, and is never changed. Without it, a file in an earlier
    format is upgraded. Open a store anew in each process: none survives a fork.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, timeout: float = 10.0, readonly: bool = False
    ) -> None:
        self.path = Path(path)
        self._file = SqliteFile(self.path, timeout=timeout, readonly=readonly)
        super().__init__(self._file)
        try:
            self._prepare(readonly)
        except BaseException:
            self.close()
            raise

    def _prepare(self, readonly: bool) -> None:
        version = self._version()  # Refuses a foreign file before anything is written to it.
        if version is None:
            if readonly:
                raise StoreError(f"{self.path} is empty: no judge has used it")
            self.path.chmod(0o600)
        if not readonly:
            for setting in _SETTINGS:
                self._file.run(f"PRAGMA {setting}")
        if version != FORMAT:
            if readonly:
                self._file.detach()
            self._upgrade()
        if readonly:
            self._file.run("PRAGMA query_only = ON")

    def _upgrade(self) -> None:
        with self.transaction(""):
            if (version := self._version()) == FORMAT:
                return  # Another process got there first.
            for statement in _SCHEMA:
                self._file.run(statement)
            if version == 1:
                upgrade(self._file, self)

    def _version(self) -> int | None:
        """The file's format, or `None` if it is blank."""
        [(application, version, count)] = self._file.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if (application, version, count) == (0, 0, 0):
            return None
        if application != _APPLICATION:
            raise StoreError(f"{self.path} is not a judge's store, but some other database")
        require_known(str(self.path), version)
        return int(version)

"""A judge's store in PostgreSQL, for a bot that runs as several replicas."""

from sail_core.adapters.stores.postgres_server import PostgresServer
from sail_core.adapters.stores.schema import FORMAT, require_known, tables
from sail_core.adapters.stores.sql import SqlStore
from sail_core.errors import StoreError

_SCHEMA = (
    *tables(serial="BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", bytes="BYTEA", compact=""),
    "CREATE OR REPLACE FUNCTION sail_refuse() RETURNS trigger LANGUAGE plpgsql"
    " AS $$ BEGIN RAISE EXCEPTION 'the event log is append-only'; END $$",
    "CREATE TRIGGER sail_append_only BEFORE UPDATE OR DELETE ON sail_events"
    " FOR EACH ROW EXECUTE FUNCTION sail_refuse()",
    # Each message rewrites these rows, and compressing them would cost more than it saves.
    "ALTER TABLE sail_rooms ALTER body SET STORAGE EXTERNAL",
    f"CREATE TABLE sail_format AS SELECT {FORMAT} AS version",
)


class PostgresStore(SqlStore):
    """Keeps a judge's state in tables named `sail_*`, which it makes on first use.

    `url` is a connection string, such as `postgresql://bot@localhost/chat`. Rooms do not wait for
    one another. `timeout` is how many seconds to wait for the server, or for another writer of the
    same room. Open a store anew in each process: none survives a fork.
    """

    def __init__(self, url: str, *, timeout: float = 10.0, readonly: bool = False) -> None:
        super().__init__(PostgresServer(url, timeout=timeout, readonly=readonly))
        try:
            if self._is_blank():
                if readonly:
                    raise StoreError(f"{self._db.name} is empty: no judge has used it")
                self._create()
        except BaseException:
            self.close()
            raise

    def _create(self) -> None:
        with self.transaction(""):
            if self._is_blank():  # Another process may have got there first.
                for statement in _SCHEMA:
                    self._db.run(statement)

    def _is_blank(self) -> bool:
        if not self._db.run(
            "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?",
            "sail_format",
        ):
            return True
        [(version,)] = self._db.run("SELECT coalesce(max(version), 0) FROM sail_format")
        require_known(self._db.name, version)
        return False

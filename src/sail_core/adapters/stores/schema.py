"""The tables of a store, which are the same in SQLite and PostgreSQL."""

from sail_core.errors import StoreError

FORMAT = 2

# People's words and names are only in the `body` of `sail_rooms` and `sail_records`.
_TABLES = """
CREATE TABLE sail_charter (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
CREATE TABLE sail_opted_out (person TEXT PRIMARY KEY) {compact};

CREATE TABLE sail_events (seq {serial}, room TEXT, turn TEXT, body TEXT NOT NULL);
CREATE INDEX sail_events_by_room ON sail_events (room, seq);
CREATE INDEX sail_events_by_turn ON sail_events (turn);
CREATE TABLE sail_learning (scope TEXT, room TEXT, body TEXT NOT NULL, PRIMARY KEY (scope, room));

CREATE TABLE sail_agenda (room TEXT PRIMARY KEY, due BIGINT, oldest BIGINT) {compact};
CREATE TABLE sail_rooms (
    room TEXT, part TEXT, stamp BIGINT, body {bytes} NOT NULL, PRIMARY KEY (room, part)
);
CREATE TABLE sail_receipts (
    room TEXT, key {bytes}, sent BIGINT, body TEXT NOT NULL, PRIMARY KEY (room, key)
) {compact};

CREATE TABLE sail_records (
    seq {serial}, room TEXT, kind TEXT, oldest BIGINT, body {bytes} NOT NULL
);
CREATE INDEX sail_records_by_room ON sail_records (room, kind, seq);
CREATE INDEX sail_records_by_age ON sail_records (room, oldest);
CREATE TABLE sail_mentions (
    record BIGINT REFERENCES sail_records ON DELETE CASCADE, tag BIGINT, PRIMARY KEY (record, tag)
) {compact};
CREATE INDEX sail_mentions_by_tag ON sail_mentions (tag)
"""


def tables(*, serial: str, bytes: str, compact: str) -> list[str]:
    """The statements that make the tables, given a database's own words for three things."""
    return _TABLES.format(serial=serial, bytes=bytes, compact=compact).split(";")


def require_known(name: str, version: int) -> None:
    """Refuse a store that a later release wrote."""
    if not 1 <= version <= FORMAT:
        raise StoreError(
            f"{name} is in format version {version}, and this sail-core reads up to version "
            f"{FORMAT}: it needs a newer sail-core"
        )

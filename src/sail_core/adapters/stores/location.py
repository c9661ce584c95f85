"""Opens whichever kind of store a command line names."""

import os

from sail_core.adapters.stores.sql import SqlStore
from sail_core.adapters.stores.sqlite import SqliteStore
from sail_core.errors import UsageError


def is_url(location: str | os.PathLike[str]) -> bool:
    """Whether a location names a PostgreSQL database. Never print one: it may hold a password."""
    return os.fspath(location).startswith(("postgresql:/", "postgres:/"))


def open_store(location: str | os.PathLike[str], *, readonly: bool = False) -> SqlStore:
    """A `PostgresStore` for a postgresql:// URL, and otherwise a `SqliteStore` at that path."""
    name = os.fspath(location)
    if is_url(name) and isinstance(location, str):
        from sail_core.adapters.stores.postgres import PostgresStore

        return PostgresStore(name, readonly=readonly)
    if is_url(name) or "://" in name or "password=" in name:
        raise UsageError("a store is a file's path, or a str that starts with postgresql://")
    return SqliteStore(name, readonly=readonly)

"""Everything that touches a file, a database or the network."""

from typing import TYPE_CHECKING

from sail_core.adapters.chats import read_chat
from sail_core.adapters.courses import parse_course, read_course
from sail_core.adapters.stores.location import open_store
from sail_core.adapters.stores.sqlite import SqliteStore

if TYPE_CHECKING:
    from sail_core.adapters.stores.postgres import PostgresStore as PostgresStore
else:

    def __getattr__(name: str) -> object:
        # It needs the `postgres` extra, so it is loaded on demand and left out of `import *`.
        if name == "PostgresStore":
            from sail_core.adapters.stores.postgres import PostgresStore

            return PostgresStore
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["SqliteStore", "open_store", "parse_course", "read_chat", "read_course"]

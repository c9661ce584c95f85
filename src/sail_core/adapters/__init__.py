"""Everything that touches a file, a database or the network."""

from sail_core.adapters.chats import read_chat
from sail_core.adapters.stores.sqlite import SqliteStore

__all__ = ["SqliteStore", "read_chat"]

"""Everything that touches a file, a database or the network."""

from sail_core.adapters.chats import read_chat
from sail_core.adapters.courses import parse_course, read_course
from sail_core.adapters.stores.sqlite import SqliteStore

__all__ = ["SqliteStore", "parse_course", "read_chat", "read_course"]

"""Stores a room in parts, so that a message reads and rewrites only what it changes.

The parts are the syllabus, each conversation, and a core that holds the rest. Each write of a part
gets a random stamp. A process that has already decoded the part with that stamp need not fetch it.
"""

import secrets
from collections import OrderedDict
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b
from threading import Lock
from typing import Any, TypeAlias

from sail_core.adapters.stores.database import Codec, Database, micros
from sail_core.chat.course import Syllabus
from sail_core.errors import DamagedRecordError
from sail_core.judge.engine.clock import NEVER
from sail_core.judge.engine.room import Conversation, Room

_Core: TypeAlias = tuple[Room, tuple[str, ...]]
"""A room without its syllabus and conversations, and the keys of those conversations in order."""
_Parts: TypeAlias = dict[str, tuple[int, Any]]
"""Each part's stamp and value."""

_CORE, _SYLLABUS = "core", "syllabus"
_REMEMBERED_ROOMS = 256


class Rooms:
    """The tables `sail_rooms` and `sail_agenda`."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._core = Codec[_Core](db, "room", _Core, words=True)
        self._syllabus = Codec[Syllabus](db, "room", Syllabus, words=True)
        self._conversation = Codec[Conversation](db, "room", Conversation, words=True)
        self._known: OrderedDict[str, _Parts] = OrderedDict()
        self._lock = Lock()

    def names(self) -> list[str]:
        """From both tables, so that `forget` finds a room that has lost its row in one."""
        query = "SELECT room FROM sail_agenda UNION SELECT room FROM sail_rooms"
        return sorted(name for (name,) in self._db.run(query))

    def due(self, now: datetime, stale: datetime) -> list[str]:
        query = "SELECT room FROM sail_agenda WHERE due <= ? OR oldest <= ?"
        return sorted(name for (name,) in self._db.run(query, micros(now), micros(stale)))

    def load(self, name: str) -> Room | None:
        known = self._known.get(name, {})
        stamps = [0, *(stamp for part, (stamp, _) in known.items() if part != _CORE)]
        rows = self._db.run(
            f"SELECT part, stamp, CASE WHEN stamp NOT IN ({', '.join('?' * len(stamps))})"
            " THEN body END FROM sail_rooms WHERE room = ?",
            *stamps,
            name,
        )
        if not rows:
            return None
        try:
            parts = {
                part: known[part]
                if body is None and part in known and known[part][0] == stamp
                else (stamp, self._codec(part).decode(body))
                for part, stamp, body in rows
            }
            room = self._joined(name, parts)
        except DamagedRecordError:
            self._remember(name, {})
            raise
        self._remember(name, parts)
        return room

    def _joined(self, name: str, parts: _Parts) -> Room:
        try:
            core, keys = parts[_CORE][1]
            conversations = {key: parts[_part(key)][1] for key in keys}
            room: Room = replace(core, syllabus=parts[_SYLLABUS][1], conversations=conversations)
        except KeyError:
            raise self._core.damage("a part is missing") from None
        if room.name != name:
            raise self._core.damage("it has another room's name")
        return room

    def save(self, room: Room) -> None:
        db, name = self._db, room.name
        values: dict[str, object] = {
            _CORE: (replace(room, syllabus=Syllabus(), conversations={}), (*room.conversations,)),
            _SYLLABUS: room.syllabus,
            **{_part(key): each for key, each in room.conversations.items()},
        }
        stored = dict(db.run("SELECT part, stamp FROM sail_rooms WHERE room = ?", name))
        known, parts = self._known.get(name, {}), _Parts()
        for part in stored.keys() - values.keys():
            db.run("DELETE FROM sail_rooms WHERE room = ? AND part = ?", name, part)
        for part, value in values.items():
            stamp, old = known.get(part, (0, None))
            if old is not value or stamp != stored.get(part):
                stamp = secrets.randbits(62) + 1
                db.run(
                    "INSERT INTO sail_rooms VALUES (?, ?, ?, ?) ON CONFLICT (room, part)"
                    " DO UPDATE SET stamp = excluded.stamp, body = excluded.body",
                    *(name, part, stamp, self._codec(part).encode(value)),
                )
            parts[part] = stamp, value
        db.run(
            "INSERT INTO sail_agenda VALUES (?, ?, ?) ON CONFLICT (room)"
            " DO UPDATE SET due = excluded.due, oldest = excluded.oldest",
            *(name, micros(room.due), micros(room.oldest)),
        )
        self._remember(name, parts)  # If the commit fails, no row will ever have the new stamps.

    def save_as_damaged(self, name: str) -> None:
        """Stand in for a room that could not be upgraded. A tick rebuilds it from its log."""
        self._db.run("INSERT INTO sail_rooms VALUES (?, ?, 1, ?)", name, _CORE, b"")
        self._db.run("INSERT INTO sail_agenda VALUES (?, ?, NULL)", name, micros(NEVER))

    def _codec(self, part: str) -> Codec[Any]:
        if part == _CORE:
            return self._core
        return self._syllabus if part == _SYLLABUS else self._conversation

    def _remember(self, name: str, parts: _Parts) -> None:
        with self._lock:
            self._known[name] = parts
            self._known.move_to_end(name)
            if len(self._known) > _REMEMBERED_ROOMS:
                self._known.popitem(last=False)


def _part(conversation: str) -> str:
    """A digest, since the names of a room and a thread together may be too long for an index."""
    return blake2b(conversation.encode(), digest_size=12).hexdigest()

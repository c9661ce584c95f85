"""Stores transcripts and notes so that each can be erased without reading the others."""

from collections.abc import Iterator
from hashlib import blake2b

from sail_core.adapters.stores.database import Codec, Database, micros
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Transcript
from sail_core.judge.engine.notes import Note


class Records:
    """The table `sail_records`, and `sail_mentions`, which indexes it by message and by author."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._transcript = Codec[Transcript](db, "transcript", Transcript, words=True)
        self._note = Codec[Note](db, "note", Note, words=True)

    def transcripts(self, room: str | None) -> Iterator[Transcript]:
        return self._transcript.scan("sail_records", room=room, kind="transcript")

    def notes(self, room: str) -> Iterator[Note]:
        return self._note.scan("sail_records", room=room, kind="note")

    def add(self, record: Transcript | Note) -> None:
        if isinstance(record, Note):
            kind, body = "note", self._note.encode(record)
        else:
            kind, body = "transcript", self._transcript.encode(record)
        [(seq,)] = self._db.run(
            "INSERT INTO sail_records (room, kind, oldest, body) VALUES (?, ?, ?, ?) RETURNING seq",
            *(record.room, kind, micros(record.oldest), body),
        )
        if tags := tags_of(record):
            rows = ", ".join(["(?, ?)"] * len(tags))
            values = (value for tag in tags for value in (seq, tag))
            self._db.run(f"INSERT INTO sail_mentions VALUES {rows}", *values)

    def erase(self, room: str, erasure: Erasure) -> None:
        """Drop each record that the erasure reaches, and each damaged one that it may."""
        if (tag := tag_for(room, erasure)) is not None:
            self._erase_tagged(room, erasure, tag)
        elif erasure.before is not None:
            query = "DELETE FROM sail_records WHERE room = ? AND oldest < ?"
            self._db.run(query, room, micros(erasure.before))
        else:
            self._db.run("DELETE FROM sail_records WHERE room = ?", room)

    def _erase_tagged(self, room: str, erasure: Erasure, tag: int) -> None:
        for (seq,) in self._db.run("SELECT record FROM sail_mentions WHERE tag = ?", tag):
            query = "SELECT room, kind, body FROM sail_records WHERE seq = ?"
            for home, kind, body in self._db.run(query, seq):
                if home == room:
                    record = (self._note if kind == "note" else self._transcript).salvage(body)
                    if record is None or erasure.reaches(record):
                        self._db.run("DELETE FROM sail_records WHERE seq = ?", seq)


def tags_of(record: Transcript | Note) -> set[int]:
    """What a record is indexed by: a tag for each of its messages and authors."""
    messages = {_tag(record.room, "message", line.id) for line in record.lines}
    return messages | {_tag(record.room, "author", line.author) for line in record.lines}


def tag_for(room: str, erasure: Erasure) -> int | None:
    """A tag of every record that the erasure reaches, or `None` if it goes by age alone."""
    if erasure.message is not None:
        return _tag(room, "message", erasure.message)
    return None if erasure.author is None else _tag(room, "author", erasure.author)


def _tag(room: str, kind: str, name: str) -> int:
    """An index can keep stale copies of what it held, so it holds 32 bits in place of a name."""
    return int.from_bytes(blake2b(f"{room}\0{kind}\0{name}".encode(), digest_size=4).digest())

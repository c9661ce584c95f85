"""Stores a row for each message, so that a redelivery is known however late it comes."""

from datetime import datetime

from sail_core.adapters.stores.database import Codec, Database, micros
from sail_core.judge.engine.receipts import Receipt


class Receipts:
    """The table `sail_receipts`."""

    def __init__(self, db: Database) -> None:
        self._db, self._receipt = db, Codec[Receipt](db, "receipt", Receipt)

    def get(self, room: str, key: bytes) -> Receipt | None:
        rows = self._db.run("SELECT body FROM sail_receipts WHERE room = ? AND key = ?", room, key)
        if not rows:
            return None
        # A damaged receipt may have been that of a forgotten message, which must not come back.
        return self._receipt.salvage(rows[0][0]) or Receipt(key=key, barred=True)

    def put(self, room: str, receipt: Receipt) -> None:
        self._db.run(
            "INSERT INTO sail_receipts VALUES (?, ?, ?, ?)"
            " ON CONFLICT (room, key) DO UPDATE SET sent = excluded.sent, body = excluded.body",
            *(room, receipt.key, micros(receipt.at), self._receipt.encode(receipt)),
        )

    def expire(self, room: str, before: datetime) -> None:
        """This reads the room's receipts once a sweep, which costs less than an index would."""
        self._db.run("DELETE FROM sail_receipts WHERE room = ? AND sent < ?", room, micros(before))

"""Moves all that a SQLite file of format 1 holds into the tables of format 2."""

import logging
from dataclasses import replace
from math import isclose

from msgspec import structs

from sail_core.adapters.stores.database import Codec, Database
from sail_core.adapters.stores.format1 import OldRoom, upgraded
from sail_core.adapters.stores.ledger import Ledger
from sail_core.adapters.stores.receipts import Receipts
from sail_core.adapters.stores.records import Records
from sail_core.adapters.stores.rooms import Rooms
from sail_core.chat.line import Line
from sail_core.judge.engine.events import Key, Transcript
from sail_core.judge.engine.learning import Account, Tally
from sail_core.judge.store import Changes, Store

_log = logging.getLogger("sail_core.store")


def upgrade(db: Database, store: Store) -> None:
    """Run it in the transaction that made the new tables, so that all or none of it happens."""
    db.run("INSERT INTO sail_charter SELECT id, body FROM charter")
    db.run("INSERT INTO sail_events SELECT seq, room, turn, body FROM events")
    _upgrade_learning(db)
    for (name,) in db.run("SELECT room FROM rooms UNION SELECT room FROM transcripts"):
        _upgrade_room(db, store, name)
    for table in ("charter", "events", "learning", "agenda", "rooms", "transcripts"):
        db.run(f"DROP TABLE {table}")


def _upgrade_learning(db: Database) -> None:
    """The log says which room taught what. If its sum is not the old tally, that tally stands."""
    ledger = Ledger(db)
    books = ledger.refolded()
    tallies = Codec[list[tuple[Key, Tally]]](db, "tally", list[tuple[Key, Tally]])
    for scope, body in db.run("SELECT scope, tallies FROM learning"):
        accounts = dict(books.learning(scope).scope)
        for key, tally in tallies.salvage(body) or ():
            account = accounts.get(key, Account(rooms=1))
            counts = zip(*(structs.astuple(t)[:4] for t in (tally, account.shared)), strict=True)
            if not all(isclose(old, new, abs_tol=1e-6) for old, new in counts):
                _log.warning("%s: the log does not add up to the tally of %s", db.name, key)
            accounts[key] = structs.replace(account, shared=tally)
        books.accounts[scope, None] = accounts
    ledger.write(books)


def _upgrade_room(db: Database, store: Store, name: str) -> None:
    records, lines, times = Records(db), dict[str, Line](), []
    for transcript in Codec[Transcript](db, "transcript", Transcript).scan(
        "transcripts", room=name
    ):
        records.add(structs.replace(transcript, draft=transcript.said))
        lines |= {line.id: line for line in transcript.lines}
        times.append(transcript.oldest)
    rows = db.run("SELECT state FROM rooms WHERE room = ?", name)
    if not rows or (old := Codec[OldRoom](db, "room", OldRoom).salvage(rows[0][0])) is None:
        Rooms(db).save_as_damaged(name)
        return
    room, receipts = upgraded(old, list(store.events(name)), lines.values())
    oldest = min(filter(None, (room.oldest, *times)), default=None)
    store.commit(Changes(room=replace(room, oldest=oldest)))
    table = Receipts(db)
    for receipt in receipts:
        table.put(name, receipt)

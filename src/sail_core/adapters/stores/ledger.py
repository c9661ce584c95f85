"""Stores the log of events, and keeps the accounts that are its fold."""

from collections.abc import Iterator, Sequence

from sail_core.adapters.stores.database import Codec, Database
from sail_core.judge.engine.events import Event, Fired, Key, Migrated, Outcome
from sail_core.judge.engine.learning import Account, Books, Learning


class Ledger:
    """The tables `sail_events` and `sail_learning`, where a scope's own row has no room."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._event = Codec[Event](db, "event", Event)
        self._accounts = Codec[list[tuple[Key, Account]]](db, "tally", list[tuple[Key, Account]])
        self._needs_mending = False

    def events(self, room: str | None = None) -> Iterator[Event]:
        return self._event.scan("sail_events", room=room)

    def history(self, turn: str) -> list[Event]:
        return list(self._event.scan("sail_events", turn=turn))

    def scopes(self) -> list[str]:
        rows = self._db.run("SELECT scope FROM sail_learning WHERE room = ''")
        return sorted(scope for (scope,) in rows)

    def learning(self, scope: str, room: str | None) -> Learning:
        return self._books_of(scope, room).learning(scope, room)

    def append(self, events: Sequence[Event], half_life: float | None) -> None:
        """Log the events and learn from them. Other rooms' events wait from here to the commit."""
        if events or self._needs_mending:
            self._db.lock_log()
        if self._needs_mending:
            self.write(self._books())
            self._needs_mending = False
        for event in events:
            if isinstance(event, Outcome | Migrated):
                books = (
                    self._books_of(event.scope, event.room)
                    if isinstance(event, Outcome)
                    else self._books()
                )
                books.add(event, half_life)
                self.write(books)
            self._db.run(
                "INSERT INTO sail_events (room, turn, body) VALUES (?, ?, ?)",
                *(event.room, event.turn, self._event.encode(event)),
            )

    def refolded(self) -> Books:
        """The accounts worked out afresh from the whole log."""
        books, half_life = Books(), None
        for event in self.events():
            if isinstance(event, Fired):
                half_life = event.half_life
            books.add(event, half_life)
        return books

    def write(self, books: Books) -> None:
        for (scope, room), each in books.accounts.items():
            self._db.run(
                "INSERT INTO sail_learning VALUES (?, ?, ?)"
                " ON CONFLICT (scope, room) DO UPDATE SET body = excluded.body",
                *(scope, room or "", self._accounts.encode(list(each.items()))),
            )

    def _books_of(self, scope: str, room: str | None) -> Books:
        return self._books("WHERE scope = ? AND room IN ('', ?)", scope, room or "")

    def _books(self, where: str = "", *values: object) -> Books:
        """Some of the stored accounts. Damaged ones come from the log until a commit mends them."""
        books, afresh = Books(), None
        query = f"SELECT scope, room, body FROM sail_learning {where}"
        for scope, room, body in self._db.run(query, *values):
            owner = scope, room or None
            if (stored := self._accounts.salvage(body)) is None:
                afresh, self._needs_mending = afresh or self.refolded(), True
                stored = list(afresh.accounts.get(owner, {}).items())
            books.accounts[owner] = dict(stored)
        return books

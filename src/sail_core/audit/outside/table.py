"""The side table of outside scores: a SQLite file of its own, with no chat text in it."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Self

import msgspec

from sail_core.audit.log import Log
from sail_core.audit.outside.scores import SUPPLEMENTARY, OutsideScore, Series
from sail_core.chat.message import require_name
from sail_core.errors import StoreError, UsageError

_APPLICATION, _FORMAT = int.from_bytes(b"SAIO"), 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS collections (name TEXT PRIMARY KEY, plan_sha256 TEXT, after TEXT);
CREATE TABLE IF NOT EXISTS series (id INTEGER PRIMARY KEY, body TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS scores
    (turn TEXT, series INTEGER, at TEXT, value REAL, inclusion REAL, PRIMARY KEY (turn, series));
CREATE TABLE IF NOT EXISTS failures (turn TEXT, series TEXT);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class ScoreTable:
    """Outside scores by turn id, in a file that only its owner can read, or else in memory.

    A score is never changed or removed, since a test that can be rerun on edited data is no test.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._name = ":memory:" if path is None else str(Path(path).absolute())
        with self._guarded():
            if path is not None:
                with suppress(FileExistsError):
                    Path(path).touch(mode=0o600, exist_ok=False)
            self._db = sqlite3.connect(self._name, timeout=30, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def _prepare(self) -> None:
        header = self._db.execute(
            "SELECT application_id, user_version, (SELECT count(*) > 0 FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if header == (0, 0, False):
            self._db.executescript(_SCHEMA)
        elif header[0] != _APPLICATION:
            raise StoreError(f"{self._name} is not a table of outside scores")
        elif header[1] != _FORMAT:
            raise StoreError(f"{self._name} is in format {header[1]}: it needs a newer sail-core")

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def scores(self, collection: str = SUPPLEMENTARY) -> list[OutsideScore]:
        """One collection's scores, oldest first."""
        self.opened(collection)
        with self._guarded():
            query = "SELECT turn, series, at, value, inclusion FROM scores ORDER BY rowid"
            rows = self._db.execute(query).fetchall()
            series = {id: each for each, id in self._series().items()}
        try:
            found = [
                OutsideScore(
                    turn=turn,
                    at=datetime.fromisoformat(at),
                    value=value,
                    inclusion=inclusion,
                    series=series[id],
                )
                for turn, id, at, value, inclusion in rows
            ]
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError(f"{self._name} holds a damaged score: {error}") from error
        return [each for each in found if each.series.collection == collection]

    def add(self, scores: Iterable[OutsideScore]) -> int:
        """Add all of these or none, and return how many were new."""
        ids: dict[Series, tuple[int, datetime | None]] = {}
        added = 0
        with self._transaction():
            for score in scores:
                if (series := score.series) not in ids:
                    ids[series] = self._admit(series), self.opened(series.collection)
                id, after = ids[series]
                if after is not None and score.at <= after:
                    cause = f"fired before {series.collection!r} was registered"
                    raise UsageError(f"turn {score.turn!r} {cause}")
                query = "SELECT value FROM scores WHERE turn = ? AND series = ?"
                if (old := self._db.execute(query, (score.turn, id)).fetchone()) is None:
                    row = score.turn, id, score.at.isoformat(), score.value, score.inclusion
                    self._db.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", row)
                    added += 1
                elif old[0] != score.value and series.rate is None:
                    # Two runs that overlap may both grade a sampled turn, and the first one stands.
                    cause = f"has another score from {series.label}; rescore in a new epoch"
                    raise UsageError(f"turn {score.turn!r} {cause}")
        return added

    def check(self, series: Series) -> None:
        """Refuse a series that would pass for an earlier one which it differs from."""
        with self._guarded():
            known = self._series()
        for old in known:
            if old.rubric == series.rubric and old.rubric_sha256 != series.rubric_sha256:
                raise UsageError(
                    f"the text of rubric {series.rubric!r} has changed (SHA-256 "
                    f"{series.rubric_sha256}, was {old.rubric_sha256}); give it a new version"
                )
            design = {"mock": series.mock, "rate": series.rate, "seed": series.seed}
            if old != series and msgspec.structs.replace(old, **design) == series:
                raise UsageError(
                    f"{old.label} was sampled in another way in epoch {old.epoch} "
                    f"(rate {old.rate}, seed {old.seed}); start a new epoch"
                )

    def register(self, collection: str, *, plan: str, log: Log) -> None:
        """Open a dedicated collection for the turns that fire after all those now in `log`.

        Its `plan`, which says what will be scored and how it will be read, is fixed by its hash.
        """
        require_name("collection", collection)
        if collection == SUPPLEMENTARY or not plan.strip():
            raise UsageError("a dedicated collection needs a name of its own, and a plan")
        digest = sha256(plan.strip().encode()).hexdigest()
        after = max((draw.fired.at for draw in log.draws.values()), default=None)
        with self._transaction():
            row = collection, digest, after and after.isoformat()
            self._db.execute("INSERT OR IGNORE INTO collections VALUES (?, ?, ?)", row)
            query = "SELECT plan_sha256 FROM collections WHERE name = ?"
            if self._db.execute(query, (collection,)).fetchone()[0] != digest:
                raise UsageError(f"{collection!r} was registered with another plan")

    def opened(self, collection: str) -> datetime | None:
        """The time after which a turn must have fired to be in this collection, if any."""
        if collection == SUPPLEMENTARY:
            return None
        with self._guarded():
            query = "SELECT after FROM collections WHERE name = ?"
            row = self._db.execute(query, (collection,)).fetchone()
        if row is None:
            raise UsageError(f"no collection named {collection!r} has been registered")
        return datetime.fromisoformat(row[0]) if row[0] else None

    def note_failure(self, series: Series, turn: str) -> None:
        with self._transaction():
            self._db.execute("INSERT INTO failures VALUES (?, ?)", (turn, _json(series)))

    def failures(self, series: Series) -> Counter[str]:
        """How often the judge has failed on each turn."""
        with self._guarded():
            rows = self._db.execute("SELECT turn FROM failures WHERE series = ?", (_json(series),))
            return Counter(turn for (turn,) in rows)

    def _series(self) -> dict[Series, int]:
        rows = self._db.execute("SELECT id, body FROM series")
        return {msgspec.json.decode(body, type=Series): id for id, body in rows}

    def _admit(self, series: Series) -> int:
        self.check(series)
        self._db.execute("INSERT OR IGNORE INTO series (body) VALUES (?)", (_json(series),))
        return self._series()[series]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._guarded(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise StoreError(f"{self._name}: {getattr(error, 'strerror', error)}") from error


def _json(series: Series) -> str:
    return msgspec.json.encode(series).decode()

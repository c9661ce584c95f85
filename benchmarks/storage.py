"""What a store adds to a message, and whether that or a deletion grows with its history.

    python -m benchmarks.storage DATA

Set SAIL_TEST_POSTGRES to the URL of an empty database to time PostgreSQL too.
"""

import os
import random
import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import timedelta
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median

import click

from benchmarks import corpora
from benchmarks.timing import race
from sail_core import Judge, MemoryStore, Message
from sail_core.adapters import SqliteStore, open_store
from sail_core.cli.output import console, table
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering

ROOMS, HEARD, BATCH, ROUNDS, DELETIONS = 10, 10_000, 100, 30, 10

# Each makes one more copy of what the first ten thousand messages left, under other keys.
COPIES = (
    "INSERT OR IGNORE INTO sail_receipts SELECT room, randomblob(6), sent, body FROM receipts",
    "INSERT INTO sail_events SELECT NULL, room, turn || :copy, body FROM events",
    "INSERT INTO sail_records SELECT seq + :copy * 1e6, room, kind, oldest, body FROM records",
    "INSERT INTO sail_mentions SELECT record + :copy * 1e6, random() & 0xffffffff FROM mentions",
)


def stream(chat, start):
    """Real text without end, dealt to the rooms in turn. Each hears a message a minute."""
    for number in count(start):
        minute, room = divmod(number, ROOMS)
        line = chat[(minute + 37 * room) % len(chat)]
        at = corpora.START + timedelta(minutes=minute)
        yield Message(room=str(room), id=str(minute), author=line.author, text=line.text, at=at)


def enlarge(source, target, messages):
    """Write the file that this many messages would leave if none of them had expired yet."""
    with closing(sqlite3.connect(source)) as small, closing(sqlite3.connect(target)) as large:
        small.backup(large)
        for name in ("receipts", "events", "records", "mentions"):
            large.execute(f"CREATE TEMP TABLE {name} AS SELECT * FROM sail_{name}")
        for copy in range(1, messages // HEARD):
            with large:
                for statement in COPIES:
                    large.execute(statement, {"copy": copy})


def observing(judge, messages):
    return lambda: [judge.observe(message) for message in islice(messages, BATCH)]


def deleting(judge):
    ids = iter(random.Random(0).sample(range(HEARD // ROOMS), DELETIONS * ROUNDS))
    return lambda: [judge.forget(room="0", message=str(id)) for id in islice(ids, DELETIONS)]


def committing(db):
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (v)")
    return lambda: [db.execute("INSERT INTO t VALUES ('one short row')") for _ in range(BATCH)]


def timed(contenders, size):
    """Microseconds for one call: the best round's by the clock, and the median round's of CPU."""
    used = {name: [] for name in contenders}

    def metered(name):
        start = time.process_time()
        contenders[name]()
        used[name].append(time.process_time() - start)

    best = race({name: partial(metered, name) for name in contenders}, rounds=ROUNDS)
    return {n: [f"{1e6 * each / size:.0f}" for each in (best[n], median(used[n]))] for n in best}


@click.command()
@click.argument("data", type=Path)
@click.option("--messages", default=1_000_000, help="How long the longer history is.")
def main(data, messages):
    chat = corpora.part("delidata", corpora.delidata(data), aside=False)
    # Each text is read once beforehand, so that the reader's time is left out.
    reader = Remembering(default_reader(), size=None)
    for message in islice(stream(chat, 0), HEARD + BATCH * ROUNDS):
        reader.read(message.text)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        small, large = folder / "small.db", folder / "large.db"
        stores = {"memory": MemoryStore(), f"SQLite, {HEARD:,}": SqliteStore(small)}
        if url := os.environ.get("SAIL_TEST_POSTGRES"):
            stores[f"PostgreSQL, {HEARD:,}"] = open_store(url)
        for store in stores.values():
            judge = Judge(seed=1, store=store, reader=reader)
            for message in islice(stream(chat, 0), HEARD):
                judge.observe(message)
        enlarge(small, large, messages)
        stores[f"SQLite, {messages:,}"] = SqliteStore(large)
        judges = {name: Judge(seed=1, store=store, reader=reader) for name, store in stores.items()}

        bare = stack.enter_context(
            closing(sqlite3.connect(folder / "bare.db", isolation_level=None))
        )
        runs = {name: observing(judge, stream(chat, HEARD)) for name, judge in judges.items()}
        heard = timed({**runs, "a bare commit": committing(bare)}, BATCH)
        deleted = timed({name: deleting(judge) for name, judge in judges.items()}, DELETIONS)
        sizes = {
            name: (
                f"{sum(1 for _ in store.transcripts()):,}",
                f"{store.path.stat().st_size / 1e6:.0f}" if isinstance(store, SqliteStore) else "",
            )
            for name, store in stores.items()
        }
    blank = ("", "")
    rows = [(n, *heard[n], *deleted.get(n, blank), *sizes.get(n, blank)) for n in heard]
    header = ("store, history", "message µs", "CPU", "deletion µs", "CPU", "transcripts", "MB")
    console().print(table(header, rows, labels=1))


if __name__ == "__main__":
    main()

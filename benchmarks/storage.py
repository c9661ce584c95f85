"""What SQLite adds to a message, and whether that grows with history or with rooms.

python -m benchmarks.storage DATA [--messages 1000000]
"""

import resource
import sqlite3
import tempfile
import time
from datetime import timedelta
from itertools import count, islice
from pathlib import Path

import click

from benchmarks import corpora
from benchmarks.timing import race
from sail_core import Judge, Message
from sail_core.adapters import SqliteStore
from sail_core.cli.output import console, table

BATCH = 1000


def stream(chat, rooms):
    """Real text without end, dealt to the rooms in turn. Each hears a message a minute."""
    for number in count():
        minute, room = divmod(number, rooms)
        line = chat[(minute + 37 * room) % len(chat)]
        at = corpora.START + timedelta(minutes=minute)
        yield Message(room=str(room), id=str(minute), author=line.author, text=line.text, at=at)


def measure(chat, rooms, checkpoints):
    with tempfile.TemporaryDirectory() as folder, SqliteStore(Path(folder, "bot.db")) as store:
        bare = sqlite3.connect(Path(folder, "bare.db"), isolation_level=None)
        bare.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (v)"
        )
        judge, messages, heard = Judge(seed=1, store=store), stream(chat, rooms), 0

        def observe(size=BATCH):
            for message in islice(messages, size):
                judge.observe(message)

        def commit():
            for _ in range(BATCH):
                bare.execute("INSERT INTO t VALUES (?)", ("a message of an ordinary length",))

        for checkpoint in checkpoints:
            observe(checkpoint - heard)
            ours, theirs = race({"ours": observe, "bare": commit}, rounds=5).values()
            heard = checkpoint + 5 * BATCH
            start = time.perf_counter()
            with SqliteStore(store.path) as again:
                Judge(store=again).explain("0")
            yield (
                f"{rooms:,}",
                f"{checkpoint:,}",
                f"{1e6 * ours / BATCH:.0f}",
                f"{1e6 * theirs / BATCH:.0f}",
                f"{ours / theirs:.1f}",
                f"{1e3 * (time.perf_counter() - start):.0f}",
                f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}",
                f"{store.path.stat().st_size / 1e6:.0f}",
            )
        bare.close()


@click.command()
@click.argument("data", type=Path)
@click.option("--messages", default=100_000, help="How far to take the history.")
def main(data, messages):
    chat = corpora.delidata(data)
    history = [size for size in (10**4, 10**5, 10**6) if size <= messages]
    rows = [*measure(chat, 10, history), *measure(chat, 10_000, [min(messages, 300_000)])]
    header = ("rooms", "messages", "µs", "bare µs", "ratio (≤ 5)", "start ms", "peak MB", "file MB")
    console().print(table(header, rows, labels=0))


if __name__ == "__main__":
    main()

"""Each feature through each interface, at a usual size and at ten times that.

    python -m benchmarks.interfaces DATA [NAME...]

The text is Molweni's and ArgKP's, on which no tactic was developed. Each run has a process of its
own, for its peak memory. A command's time includes starting Python; a function's does not.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import click
import msgspec
import numpy as np

from benchmarks import corpora
from sail_core import SAIL, Judge, MemoryStore, Message, Role
from sail_core.adapters import SqliteStore, read_chat, read_course
from sail_core.bandit import Bandit, Thompson, simulate
from sail_core.cli.output import console, table
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.judge.store import Changes
from sail_core.readers import default_reader
from sail_core.roles import greeter, minder, synthesizer


class Inputs:
    """Files of a given size, made once in a scratch folder."""

    def __init__(self, data, folder):
        self.data, self.folder = data, folder

    def chat(self, size, per_room=1000):
        rows = islice(cycle(corpora.rows(self.data / "molweni" / "dev.jsonl")), size)
        return [
            Message(
                room=str(number // per_room),
                id=str(number),
                author=row["speaker"],
                text=row["text"],
                at=corpora.START + timedelta(minutes=number),
            )
            for number, row in enumerate(rows)
        ]

    def file(self, name, write):
        if not (path := self.folder / name).exists():
            write(path)
        return str(path)

    def chat_file(self, size):
        lines = msgspec.json.Encoder().encode_lines
        return self.file(f"chat{size}.jsonl", lambda path: path.write_bytes(lines(self.chat(size))))

    def pairs_file(self, size):
        def write(path):
            rows = corpora.rows(self.data / "argkp" / "pairs_dev.jsonl")
            spread = np.linspace(0, len(rows) - 1, size).astype(int)
            path.write_text("".join(f"{json.dumps(rows[index])}\n" for index in spread))

        return self.file(f"pairs{size}.jsonl", write)

    def notes_file(self, points):
        rows = corpora.rows(self.data / "argkp" / "pairs_dev.jsonl")
        bullets = islice(dict.fromkeys(f"- {row['a']}\n" for row in rows), points)
        return self.file(f"notes{points}.md", lambda path: path.write_text("".join(bullets)))

    def typed_file(self, size):
        lines = (f"{message.author}: {message.text}\n" for message in self.chat(size))
        return Path(self.file(f"typed{size}.txt", lambda path: path.write_text("".join(lines))))

    def database(self, turns):
        def write(path):
            judge = Judge(seed=1, store=MemoryStore(turns=None))
            room = Sandbox(judge, background=dict.fromkeys(GOOD_REPLIES, 0.3))
            for role in islice(cycle(Role), turns):
                room.play(role)
            everything = Changes(
                room=judge.store.room(room.room),
                events=tuple(judge.events()),
                records=tuple(judge.store.transcripts()),
            )
            with SqliteStore(path) as store, store.transaction(room.room):
                store.commit(everything)

        return self.file(f"log{turns}.db", write)

    def judge_on_disk(self):
        return Judge(store=SqliteStore(Path(tempfile.mkdtemp(dir=self.folder), "bot.db")))


def listen(judge, messages):
    return lambda: [judge.observe(message) for message in messages]


def forget(inputs, rooms):
    judge = inputs.judge_on_disk()
    judge.catch_up(inputs.chat(20 * rooms, per_room=20))
    return partial(judge.forget, author="user0")


def read_patterns(inputs, size):
    """The reader, on each of several repeated patterns."""
    texts = [(unit * size)[:size] for unit in ("a", " ", "?", "9", "a ", "so ", "a.", "no, ")]
    reader = default_reader()
    return lambda: [reader.read(text) for text in texts * 10]


def teach(inputs, points):
    judge, path = Judge(), inputs.notes_file(points)
    return lambda: judge.teach("r", read_course(path))


def lesson(inputs, size):
    judge = Judge()
    judge.teach("0", read_course(inputs.notes_file(200)))
    return listen(judge, inputs.chat(size, per_room=size))


def digest(inputs, size):
    judge = Judge()
    judge.catch_up(inputs.chat(size, per_room=size))
    return partial(judge.digest, "0")


def bandit(inputs, steps):
    player = Bandit(range(3), policy=Thompson(), seed=1)
    return lambda: [player.update(player.choose(), step % 2) for step in range(steps)]


def run_audit(inputs, turns):
    from sail_core.audit import Log, audit

    path = inputs.database(turns)
    return lambda: audit(Log.read(path))


def run_distill(inputs, pairs):
    from sail_core.distill import distill, load_encoder, mine

    path = inputs.pairs_file(pairs)
    return lambda: distill(mine(path), encoder=load_encoder("hashing"))


def with_roles():
    return SAIL.extend(minder()).extend(synthesizer()).extend(greeter())


# Each prepares a run of some size: a function to call, or the arguments of `sail`.
FEATURES = {
    "observe": (1_000, "messages", lambda i, n: listen(Judge(), i.chat(n))),
    "observe, three more roles": (
        1_000,
        "messages",
        lambda i, n: listen(Judge(with_roles()), i.chat(n)),
    ),
    "observe, 200 key points": (1_000, "messages", lesson),
    "observe, SQLite": (1_000, "messages", lambda i, n: listen(i.judge_on_disk(), i.chat(n))),
    "forget an author, SQLite": (30, "rooms", forget),
    "read_course and teach": (40, "bullets", teach),
    "digest": (1_000, "messages", digest),
    "read_chat": (10_000, "messages", lambda i, n: partial(read_chat, i.chat_file(n))),
    "sail replay": (1_000, "messages", lambda i, n: ["replay", i.chat_file(n)]),
    "sail digest": (1_000, "messages", lambda i, n: ["digest", i.chat_file(n)]),
    "sail chat, piped": (300, "messages", lambda i, n: ["chat", i.typed_file(n)]),
    "read, 80 repetitive texts": (200, "characters", read_patterns),
    "Bandit": (100_000, "steps", bandit),
    "simulate, 200 runs": (
        1_000,
        "steps",
        lambda i, n: partial(simulate, Thompson(), np.tile([0.2, 0.4, 0.5], (200, 1)), steps=n),
    ),
    "sail simulate": (1_000, "steps", lambda i, n: ["simulate", "--steps", str(n)]),
    "sail export": (1_000, "turns", lambda i, n: ["export", i.database(n), "--text"]),
    "audit": (1_000, "turns", run_audit),
    "sail audit": (
        1_000,
        "turns",
        lambda i, n: ["audit", i.database(n), "--html", i.folder / "a.html"],
    ),
    "distill, hashing": (750, "pairs", run_distill),
    "sail distill, MiniLM": (
        750,
        "pairs",
        lambda i, n: ["distill", i.pairs_file(n), "-o", i.folder / "d.json"],
    ),
}


def in_new_process(function, *args):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def make_files(inputs, name, size):
    FEATURES[name][2](inputs, size)


def measure(inputs, name, size):
    """Seconds, and peak megabytes."""
    run, whose = FEATURES[name][2](inputs, size), resource.RUSAGE_SELF
    if not callable(run):
        typed = run.pop().read_bytes() if run[0] == "chat" else b""
        command = [sys.executable, "-m", "sail_core.cli", *run]
        run = partial(subprocess.run, command, input=typed, stdout=subprocess.DEVNULL, check=True)
        whose = resource.RUSAGE_CHILDREN
    start = time.perf_counter()
    run()
    return time.perf_counter() - start, resource.getrusage(whose).ru_maxrss / 1024


def cost(inputs, name, size):
    """Making the input files would count towards the peak, so another process does that."""
    in_new_process(make_files, inputs, name, size)
    return in_new_process(measure, inputs, name, size)


@click.command()
@click.argument("data", type=Path)
@click.argument("names", nargs=-1)
def main(data, names):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(data, Path(folder))
        for name in names or FEATURES:
            size, unit, _ = FEATURES[name]
            (small, low), (large, high) = (cost(inputs, name, n) for n in (size, 10 * size))
            times = f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"
            rows.append((name, f"{size:,} {unit}", *times, f"{low:.0f}", f"{high:.0f}"))
    header = ("feature", "usual size", "s", "s at 10×", "growth", "MB", "MB at 10×")
    console().print(table(header, rows, labels=2))


if __name__ == "__main__":
    main()

"""How long the runner blocks the event loop with 1,000 busy rooms, and how full its queues get.

python -m benchmarks.bots [--rooms 1000] [--seconds 20] [--no-freeze]
"""

import argparse
import asyncio
import gc
import logging
import random
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count
from pathlib import Path

import numpy as np

from sail_core import LESSON, Judge, Message, Thresholds
from sail_core.adapters import SqliteStore, read_chat
from sail_core.bots import Deleted, Incident, Received, Runner

BEAT = 0.005
EAGER = replace(LESSON, thresholds=Thresholds(ask_after_no_question=1, speak_every=2))
"""Settings under which a room takes turns within the few messages that it gets here."""


class Service:
    """A connector whose every post takes 100 ms."""

    name = "benchmark"

    def __init__(self):
        self.posts = 0

    async def post(self, room, thread, text):
        await asyncio.sleep(0.1)
        self.posts += 1
        return f"post-{self.posts}"

    async def whisper(self, room, person, text):
        pass

    def link(self, room, thread, message):
        return message


async def nobody():
    return False


async def load(judge, texts, *, rooms, rate, seconds):
    """Send messages at a steady rate, while a heartbeat times how late the loop wakes it."""
    service, incidents, rng, ids = Service(), Counter(), random.Random(0), count()

    def note(event):
        incidents[event.kind if isinstance(event, Incident) else "judge"] += 1

    runner = Runner(service, judge=judge, lull=1, on_event=note)
    late, busy, sent, started = [], [], 0, time.perf_counter()
    while (now := time.perf_counter()) - started < seconds:
        used = time.thread_time()
        # A real client yields between events, so a late heartbeat does not send one great batch.
        for _ in range(min(int((now - started) * rate) - sent, 200)):
            room, id = str(rng.randrange(rooms)), str(next(ids))
            text, author = texts[sent % len(texts)], f"{room}-{rng.randrange(8)}"
            text = "!sail forget me" if sent == int(rate * seconds / 2) else text
            message = Message(room=room, id=id, author=author, text=text, at=datetime.now(UTC))
            runner.receive(Received(message=message, is_staff=nobody))
            if rng.random() < 0.01:
                runner.receive(Deleted(room=room, message=id))
            sent += 1
        await asyncio.sleep(BEAT)
        late.append(time.perf_counter() - now - BEAT)
        busy.append(time.thread_time() - used)
    longest = max(runner.waiting.values(), default=0)
    heard = sum(judge.store.room(room).heard for room in judge.store.rooms())
    await runner.close()
    median, p99, worst = 1000 * np.percentile(late, [50, 99, 100])
    return (
        f"| {rate:,} | {sent:,} | {heard:,} | {incidents['dropped']:,} | {service.posts} "
        f"| {longest} | {median:.1f} | {p99:.1f} | {worst:.1f} | {1000 * max(busy):.1f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--rates", type=int, nargs="+", default=[0, 100, 1000, 10_000])
    parser.add_argument("--no-freeze", action="store_true", help="skip gc.freeze()")
    options = parser.parse_args()
    logging.getLogger("sail_core.bots").setLevel(logging.ERROR)
    chat = read_chat(str(files("sail_core.cli") / "study-group.model-written.jsonl"))
    texts = [message.text for message in chat]
    print("| Messages a second | Sent | Heard | Dropped | Posts | Longest queue ", end="")
    print("| Median delay, ms | 99th percentile | Worst | Worst in the loop's own CPU time |")
    for rate in options.rates:
        with tempfile.TemporaryDirectory() as folder, SqliteStore(Path(folder, "a.db")) as store:
            judge = Judge(store=store, seed=0)
            for room in range(options.rooms):
                judge.configure(str(room), EAGER)
            if not options.no_freeze:
                gc.freeze()  # As `sail run` does.
            sizes = {"rooms": options.rooms, "rate": rate, "seconds": options.seconds}
            print(asyncio.run(load(judge, texts, **sizes)), flush=True)


if __name__ == "__main__":
    main()

"""Real processes: killed at random moments, or sharing one store."""

import multiprocessing
import random
import shutil
import time
from pathlib import Path

import pytest

from sail_core import Judge
from sail_core.adapters import open_store
from sail_core.judge import Fired
from tests.rooms import EAGER, REASON, Talk, converse
from tests.stores.contents import CLAIMS, READER, is_folded
from tests.stores.test_upgrade import require_whole

# A fork server starts each worker in milliseconds, and without this process's threads.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["tests.stores.test_processes"])

OPTIONS = {"seed": 1, "settings": EAGER, "reader": READER}
SCRIPT = [
    line
    for claim in CLAIMS
    for line in (("ok", "zed"), (claim, "ana"), (REASON, "ben"), ("I'm 70% sure", "cy"))
]
for text, _ in SCRIPT:
    READER.read(text)  # Once, in the fork server, so that the workers never run the model.


def chat(room, length):
    talk = Talk(room=room, **OPTIONS)
    return [talk.message(*SCRIPT[number % len(SCRIPT)]) for number in range(length)]


def bot(location, messages, pipe):
    pipe.send(None)
    judge = Judge(store=open_store(location), **OPTIONS)
    for message in messages:
        turn = judge.observe(message)
        pipe.send(turn.id if turn else "")


class Replica:
    """A bot, and a chat server that delivers again whatever the bot did not acknowledge."""

    def __init__(self, location, messages):
        self.location, self.left, self.posted = location, messages, []
        self.start()

    def start(self):
        self.pipe, theirs = processes.Pipe(duplex=False)
        self.process = processes.Process(target=bot, args=(self.location, self.left, theirs))
        self.process.start()
        theirs.close()
        self.pipe.recv()

    def finish(self):
        with self.pipe:
            try:
                while True:
                    self.posted.append(self.pipe.recv())
                    self.left = self.left[1:]
            except (EOFError, OSError):
                self.process.join()

    def kill(self):
        self.process.kill()
        self.finish()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.integration)])
def location(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "bot.db"
    return request.getfixturevalue("new_postgres")()


@pytest.mark.parametrize("kills", [12, pytest.param(200, marks=pytest.mark.integration)])
def test_four_processes_killed_at_random_lose_and_double_nothing(location, kills):
    """Each has a room of its own, and all four are sent every message of a fifth."""
    rng, length = random.Random(0), 4 * kills
    shared = chat("shared", length)
    feeds = [
        [m for pair in zip(shared, chat(r, length), strict=True) for m in pair] for r in "abcd"
    ]
    replicas, killed = [Replica(location, feed) for feed in feeds], 0
    while killed < kills and (busy := [each for each in replicas if each.left]):
        time.sleep(rng.uniform(0, 0.03))
        victim = rng.choice(busy)
        victim.kill()
        killed += bool(victim.left)
        with open_store(location) as store:
            own = store.room("abcd"[replicas.index(victim)])
            assert (own.heard if own else 0) >= len(victim.posted) // 2
        victim.start()
    for replica in replicas:
        replica.finish()
        assert (replica.process.exitcode, replica.left) == (0, [])
    assert killed >= kills // 4

    posted = [turn for replica in replicas for turn in replica.posted if turn]
    assert len(posted) == len(set(posted)) > 0
    with open_store(location) as store:
        assert [store.room(name).heard for name in store.rooms()] == [length] * 5
        assert is_folded(store)
        fired = [event for event in store.events() if isinstance(event, Fired)]
        assert len({event.turn for event in fired}) == len(fired) > length // 2
        assert set(posted) <= {event.turn for event in fired if not event.held}


def test_a_lone_process_that_is_killed_ends_as_if_it_never_was(location):
    rng, messages = random.Random(0), chat("r", 100)
    replica = Replica(location, messages)
    for _ in range(8):
        time.sleep(rng.uniform(0.01, 0.05))
        replica.kill()
        replica.start()
    replica.finish()
    converse(steady := Judge(**OPTIONS), messages)
    with open_store(location) as store:
        assert list(store.events()) == steady.events()
        assert store.room("r") == steady.store.room("r")
        assert store.learning("", "r") == steady.store.learning("", "r")


def upgrade(path, pipe):
    pipe.send(None)
    open_store(path).close()


def test_processes_killed_while_they_upgrade_format_1_lose_nothing(tmp_path):
    rng = random.Random(0)
    for number in range(6):
        path = shutil.copy(
            Path(__file__).parent / "released/format-1.db", tmp_path / f"{number}.db"
        )
        ours, theirs = processes.Pipe(duplex=False)
        rivals = [processes.Process(target=upgrade, args=(path, theirs)) for _ in range(2)]
        for process in rivals:
            process.start()
        ours.recv()
        time.sleep(rng.uniform(0, 0.02))
        rivals[0].kill()
        for process in rivals:
            process.join()
        assert rivals[1].exitcode == 0
        with open_store(path, readonly=True) as store:
            require_whole(store)

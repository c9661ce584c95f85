"""Real processes: killed at random moments, or sharing one file."""

import multiprocessing
import random
import time
from functools import reduce

import pytest

from sail_core import LESSON, Judge
from sail_core.adapters import SqliteStore
from sail_core.judge.engine.learning import learn
from tests.rooms import converse, study_group

# A fork server starts each worker in milliseconds, and without this process's threads.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["tests.stores.test_processes"])


def bot(path, messages, pipe):
    judge = Judge(seed=1, settings=LESSON, store=SqliteStore(path))
    pipe.send(None)
    for message in messages:
        turn = judge.observe(message)
        pipe.send(turn.id if turn else "")


def start(path, messages):
    ours, theirs = processes.Pipe(duplex=False)
    worker = processes.Process(target=bot, args=(path, messages, theirs))
    worker.start()
    theirs.close()
    return worker, ours


def drain(pipe):
    received = []
    with pipe:
        try:
            while True:
                received.append(pipe.recv())
        except EOFError:
            return received


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=pytest.mark.integration)])
def test_kill_9_loses_no_acknowledged_message_and_doubles_nothing(tmp_path, kills):
    path, rng = tmp_path / "bot.db", random.Random(0)
    messages, acknowledged, posted = study_group(kills), 0, []
    for _ in range(kills):
        # Like a chat server, deliver again what was not acknowledged.
        worker, pipe = start(path, messages[acknowledged : acknowledged + 140])
        pipe.recv()
        time.sleep(rng.uniform(0, 0.03))
        worker.kill()
        worker.join()
        replies = drain(pipe)
        acknowledged += len(replies)
        posted += filter(None, replies)
        with SqliteStore(path) as store:
            room = store.room("study")
            assert (room.heard if room else 0) >= acknowledged

    steady = Judge(seed=1, settings=LESSON)
    heard = messages[: acknowledged + 1]
    converse(steady, heard)
    with SqliteStore(path) as store:
        converse(Judge(seed=1, settings=LESSON, store=store), heard[-1:])
        assert list(store.events()) == steady.events()
        assert store.learning("") == steady.store.learning("")
    assert len(posted) == len(set(posted))


def test_four_processes_on_one_new_file_lose_nothing(tmp_path):
    path = tmp_path / "bot.db"
    shared = study_group(room="shared")
    workers = [start(path, [*shared, *study_group(room=room)]) for room in "abcd"]
    posted = [turn for _, pipe in workers for turn in drain(pipe) if turn]
    for worker, _ in workers:
        worker.join()
        assert worker.exitcode == 0
    assert len(posted) == len(set(posted)) > 0
    with SqliteStore(path) as store:
        assert [store.room(name).heard for name in store.rooms()] == [len(shared)] * 5
        assert store.learning("") == reduce(learn, store.events(), {})

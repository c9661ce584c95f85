"""The judge on a real Restate server. RESTATE_SERVER names the server's program."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import replace
from datetime import timedelta
from functools import reduce

import pytest

from sail_core import LESSON, SAIL, Fact, Judge, SailError
from sail_core.judge import Scored
from sail_core.judge.engine.learning import learn
from tests.rooms import study_group

pytestmark = pytest.mark.integration


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def persist(attempt):
    for _ in range(300):
        try:
            return attempt()
        except OSError:
            time.sleep(0.2)
    return attempt()


class Cluster:
    """One server and two workers. They share a socket, as they would a load balancer."""

    def __init__(self, folder):
        ingress, self.admin = free_address(), free_address()
        self.url = f"http://{ingress}"
        (folder / "restate.toml").write_text(
            f'base-dir = "{folder}"\nbind-address = "{(node := free_address())}"\n'
            f'advertised-address = "http://{node}"\nbind-ip = "127.0.0.1"\n'
            'advertised-host = "127.0.0.1"\nlisten-mode = "tcp"\ndisable-telemetry = true\n'
            'default-num-partitions = 2\nlog-filter = "error"\n'
            f'[ingress]\nbind-address = "{ingress}"\n[admin]\nbind-address = "{self.admin}"\n'
        )
        program = os.environ["RESTATE_SERVER"]
        self.server = subprocess.Popen([program, "--no-logo", "-c", folder / "restate.toml"])
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.workers = [self.start_worker() for _ in range(2)]

    def start_worker(self):
        fd = self.socket.fileno()
        serve = ["-m", "hypercorn", "tests.restate.app:app", "-w", "0", "-b", f"fd://{fd}"]
        return subprocess.Popen([sys.executable, *serve], pass_fds=[fd])

    def register(self):
        body = json.dumps({"uri": f"http://127.0.0.1:{self.socket.getsockname()[1]}"}).encode()
        headers = {"content-type": "application/json"}
        request = urllib.request.Request(f"http://{self.admin}/deployments", body, headers)
        persist(lambda: urllib.request.urlopen(request).close())
        ready = urllib.request.Request(f"{self.url}/SailDirectory/all/rooms", b"null", headers)
        persist(lambda: urllib.request.urlopen(ready).close())

    def kill(self, victims):
        for worker in victims:
            worker.kill()
            worker.wait()
        self.workers = [self.start_worker() if w in victims else w for w in self.workers]

    def stop(self):
        for process in [*self.workers, self.server]:
            process.kill()
            process.wait()
        self.socket.close()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("restate"))
    try:
        started.register()
        yield started
    finally:
        started.stop()


def run(cluster, scenario):
    from sail_core.adapters.restate import connect

    async def main():
        async with connect(cluster.url, SAIL) as judge, asyncio.timeout(300):
            await scenario(judge)

    asyncio.run(main())


@pytest.mark.parametrize("killed", [False, True])
def test_one_room_gives_the_same_turns_as_a_local_judge(cluster, killed):
    scope = f"same-{killed}"
    room = f"{scope}/ü #1?"
    local = Judge(seed=1, settings=LESSON, scope=lambda room: scope)
    messages = study_group(room=room)
    point = Fact(subject="stomata", predicate="let in", object="carbon dioxide")

    async def scenario(remote):
        for call, argument in (("configure", replace(LESSON, topic="plants")), ("teach", [point])):
            getattr(local, call)(room, argument)
            await getattr(remote, call)(room, argument)
        turns = []
        for index, message in enumerate(messages):
            pending = asyncio.ensure_future(remote.observe(message))
            if killed and index in (40, 90):
                await asyncio.sleep(0.004)
                cluster.kill(cluster.workers)
            turn = await pending
            assert turn == local.observe(message)
            if turn:
                turns.append(turn)
                local.sent(turn, id=f"bot{index}")
                await remote.sent(turn, id=f"bot{index}")
        local.retract(turns[0])
        await remote.retract(turns[0])
        now = messages[-1].at
        assert await remote.invite(room, now) == local.invite(room, now)
        local.forget(author="priya")
        await remote.forget(author="priya")
        local.tick(now + timedelta(hours=1))
        await remote.tick(now + timedelta(hours=1))
        assert await remote.events(room) == local.events(room)
        assert await remote.learning(scope) == local.store.learning(scope)
        with pytest.raises(SailError, match="no turn"):
            await remote.retract(replace(turns[0], id="nope"))

    run(cluster, scenario)


def test_two_workers_serve_a_hundred_rooms_and_lose_no_reward(cluster):
    rooms = [f"many/{number}" for number in range(100)]

    async def scenario(remote):
        async def talk(room):
            for index, message in enumerate(study_group(room=room)[8:28]):
                if (room, index) in ((rooms[0], 6), (rooms[1], 12)):
                    cluster.kill([cluster.workers[index // 12]])
                await remote.observe(message)

        await asyncio.gather(*map(talk, rooms))
        events = [event for room in rooms for event in await remote.events(room)]
        assert {event.room for event in events if isinstance(event, Scored)} == set(rooms)
        assert await remote.learning("many") == reduce(learn, events, {})

    run(cluster, scenario)

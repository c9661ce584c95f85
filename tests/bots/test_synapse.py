"""The Matrix bot as a process of its own, against a real homeserver on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import cycle
from urllib.error import URLError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import pytest

from sail_core import Judge
from sail_core.adapters import SqliteStore
from tests.bots.chat import CLAIM, OPENING, REPLIES, kinds, scored

pytestmark = pytest.mark.integration

# No turn is held and none is put off, so a message that counted twice would be heard.
BOT = """
import asyncio, datetime, matrix_bot
from sail_core import Judge, Pacing, Settings
from sail_core.adapters import SqliteStore

settings = Settings(pacing=Pacing(cooldown=datetime.timedelta(), cooldown_messages=0))
store = SqliteStore("matrix.db")
asyncio.run(matrix_bot.run(Judge(store=store, seed=1, hold=0, settings=settings)))
"""


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        assert process.poll() is None, f"{process.args} has stopped"
        with suppress(URLError, ConnectionError):
            if found := condition():
                return found
        time.sleep(0.1)
    pytest.fail("timed out")


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def call(server, method, path, body=None, *, token=None):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = Request(f"{server}/_matrix/client/{path}", data, headers, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


@pytest.fixture
def server(tmp_path):
    python = os.environ.get("SYNAPSE_PYTHON")
    assert python, "set SYNAPSE_PYTHON to a Python that has matrix-synapse installed"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    listener = {"type": "http", "port": port, "bind_addresses": ["127.0.0.1"]}
    plenty = {"per_second": 1000, "burst_count": 1000}
    config = {
        "server_name": "localhost",
        "listeners": [listener | {"resources": [{"names": ["client"]}]}],
        "federation_domain_whitelist": [],
        "trusted_key_servers": [],
        "report_stats": False,
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "signing_key_path": "signing.key",
        "macaroon_secret_key": uuid4().hex,
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        "rc_message": plenty,
        "rc_registration": plenty,
    }
    (tmp_path / "synapse.yaml").write_text(json.dumps(config))
    command = [python, "-m", "synapse.app.homeserver", "-c", "synapse.yaml"]
    subprocess.run([*command, "--generate-keys"], cwd=tmp_path, check=True)
    url = f"http://127.0.0.1:{port}"
    with running(command, cwd=tmp_path) as process:
        wait_for(lambda: call(url, "GET", "versions"), process)
        yield url


class Classroom:
    """Two people and the bot's account in one room."""

    def __init__(self, server):
        self.server = server
        ana, bo, self.bot = map(self._register, ["ana", "bo", "sail"])
        self.owner, self.speakers = ana, cycle([ana, bo])
        created = call(server, "POST", "v3/createRoom", {"preset": "public_chat"}, token=ana)
        self.id = created["room_id"]
        for token in (bo, self.bot):
            self._call("POST", "join", {}, token)

    def say(self, text):
        path, content = f"send/m.room.message/{uuid4()}", {"msgtype": "m.text", "body": text}
        return self._call("PUT", path, content, next(self.speakers))["event_id"]

    def delete(self, id):
        self._call("PUT", f"redact/{quote(id)}/{uuid4()}", {}, self.owner)

    def posts(self):
        events = self._call("GET", "messages?dir=f&limit=100", None, self.owner)["chunk"]
        mine = (event for event in events if event["sender"] == "@sail:localhost")
        return [event for event in mine if event["type"] == "m.room.message"]

    def _register(self, name):
        account = {"username": name, "password": uuid4().hex, "auth": {"type": "m.login.dummy"}}
        return call(self.server, "POST", "v3/register", account)["access_token"]

    def _call(self, method, path, body, token):
        return call(self.server, method, f"v3/rooms/{quote(self.id)}/{path}", body, token=token)


def test_the_bot_posts_is_killed_scores_the_replies_and_posts_nothing_twice(server, bots, tmp_path):
    room = Classroom(server)
    secrets = {"MATRIX_SERVER": server, "MATRIX_TOKEN": room.bot}
    launch = {"cwd": tmp_path, "env": os.environ | secrets | {"PYTHONPATH": str(bots)}}

    with SqliteStore(tmp_path / "matrix.db") as store:
        judge = Judge(store=store, seed=1)

        def heard():
            state = store.room(room.id)
            return state.heard if state else 0

        with running([sys.executable, "-c", BOT], **launch) as bot:
            room.say(OPENING[0])
            wait_for(heard, bot)
            *_, claim, _ = map(room.say, [*OPENING[1:], "hm"])
            [first] = wait_for(room.posts, bot)
            assert CLAIM in first["content"]["body"]
            replies = [room.say(text) for text in REPLIES[:2]]
            wait_for(lambda: heard() == 8, bot)
        assert kinds(judge) == ["Fired", "Sent"]

        replies += [room.say(text) for text in REPLIES[2:]]
        # With no sync token, the server sends the new process the whole history again.
        with running([sys.executable, "-c", BOT], **launch) as bot:
            wait_for(lambda: heard() == 11, bot)
            assert [post["event_id"] for post in room.posts()] == [first["event_id"]]
            assert kinds(judge) == ["Fired", "Sent", "Scored"]
            [reward] = scored(judge).rewards
            assert scored(judge).replies == len(replies)
            assert reward.value > 0
            assert set(reward.messages) <= set(replies)

            room.say("Air resistance never matters for a dense metal ball.")
            wait_for(lambda: kinds(judge).count("Sent") == 2, bot)
            assert len({post["content"]["body"] for post in room.posts()}) == len(room.posts()) == 2

            def stored():
                return b"".join(file.read_bytes() for file in tmp_path.glob("matrix.db*"))

            assert CLAIM.encode() in stored()
            room.delete(claim)
            wait_for(lambda: CLAIM.encode() not in stored(), bot)

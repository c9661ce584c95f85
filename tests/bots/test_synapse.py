"""`sail run` as a process of its own, against a real homeserver on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import pytest

from sail_core import Judge
from sail_core.adapters import open_store
from tests.bots.chat import CLAIM, DISTRESS, NOTES, OPENING, QUESTION, REPLIES, kinds, memory

pytestmark = pytest.mark.integration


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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("synapse")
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
        "rc_room_creation": plenty,
        "rc_joins": {"local": plenty},
    }
    (tmp_path / "synapse.yaml").write_text(json.dumps(config))
    command = [python, "-m", "synapse.app.homeserver", "-c", "synapse.yaml"]
    subprocess.run([*command, "--generate-keys"], cwd=tmp_path, check=True)
    url = f"http://127.0.0.1:{port}"
    with running(command, cwd=tmp_path) as process:
        wait_for(lambda: call(url, "GET", "versions"), process)
        yield url


class School:
    """A teacher, two students and the bot's account, with a classroom and a staff room."""

    def __init__(self, server, folder):
        self.server, self.folder, self._read = server, folder, 0
        names = ("teacher", "ana", "bo", "sail")
        self.accounts = {name: self._register(name) for name in names}
        self.bot = self.accounts["sail"]["user_id"]
        self.room, self.staff = self.make_room(), self.make_room()
        for name in ("ana", "bo"):
            self.call(name, "POST", f"rooms/{quote(self.room)}/join", {})
        (folder / "courses").mkdir()
        (folder / "courses" / "falling.md").write_text(NOTES)
        settings = {"service": "matrix", "homeserver": server, "concerns": self.staff}
        settings |= {"courses": "courses", "lull": 1, "hold": 0}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        (folder / "sail.toml").write_text("".join(lines))

    def run(self, **environment):
        command = [sys.executable, "-m", "sail_core.cli", "run", str(self.folder / "sail.toml")]
        token = {"MATRIX_TOKEN": self.accounts["sail"]["access_token"]}
        return running(command, env=os.environ | token | environment, stderr=subprocess.PIPE)

    def make_room(self):
        room = {"preset": "public_chat", "invite": [self.bot]}
        return self.call("teacher", "POST", "createRoom", room)["room_id"]

    def say(self, name, text, *, room=None, type="m.room.message", **content):
        path = f"rooms/{quote(room or self.room)}/send/{type}/{uuid4()}"
        return self.call(name, "PUT", path, {"msgtype": "m.text", "body": text} | content)[
            "event_id"
        ]

    def delete(self, id):
        self.call("teacher", "PUT", f"rooms/{quote(self.room)}/redact/{quote(id)}/{uuid4()}", {})

    def posts(self, room=None):
        path = f"rooms/{quote(room or self.room)}/messages?dir=f&limit=200"
        events = self.call("teacher", "GET", path)["chunk"]
        mine = (event["content"] for event in events if event["sender"] == self.bot)
        return [content["body"] for content in mine if "body" in content]

    def next_post(self, process):
        [post] = wait_for(lambda: self.posts()[self._read :], process)
        self._read += 1
        return post

    def ask(self, name, text, process):
        self.say(name, text)
        return self.next_post(process)

    def has_joined(self):
        return {self.room, self.staff} <= set(
            self.call("sail", "GET", "joined_rooms")["joined_rooms"]
        )

    def call(self, name, method, path, body=None):
        token = self.accounts[name]["access_token"]
        return call(self.server, method, f"v3/{path}", body, token=token)

    def _register(self, name):
        account = {"username": name + uuid4().hex[:6], "password": uuid4().hex}
        return call(
            self.server, "POST", "v3/register", account | {"auth": {"type": "m.login.dummy"}}
        )


@pytest.fixture
def school(server, tmp_path):
    return School(server, tmp_path)


def test_a_class_from_the_switch_to_the_digest_with_a_kill_between(school, tmp_path):
    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.glob("sail-matrix.db*")).decode("l1")

    with school.run() as bot:
        wait_for(school.has_joined, bot)
        school.say("ana", "Paper planes always glide further than darts.")
        assert "Only this room's staff" in school.ask("ana", "!sail on", bot)
        assert "opt out" in school.ask("teacher", "!sail on", bot)
        assert "1 key point" in school.ask("teacher", "!sail course falling", bot)
        assert "terminal velocity" in school.ask("ana", "!sail nudge", bot).lower()
        school.say("bo", CLAIM)
        wait_for(lambda: CLAIM in stored(), bot)
        assert "opted out" in school.ask("bo", "!sail opt out", bot)
        assert CLAIM not in stored()

    # With no sync token, the server sends the new process the whole history again.
    school.say("bo", REPLIES[0])
    for text in ("no idea", "hm", "pass", "dunno"):
        school.say("ana", text)
    with school.run() as bot:
        assert "drag balances weight" in school.next_post(bot)
        assert "paused" in school.ask("teacher", "!sail pause", bot)
        school.say("ana", QUESTION)
        original = school.say("ana", "Air resistance never matters for a ball.")
        edit = {"m.relates_to": {"rel_type": "m.replace", "event_id": original}}
        new = {"msgtype": "m.text", "body": "Mass never matters for a pendulum."}
        edit = school.say("ana", "* edit", **edit, **{"m.new_content": new})
        wait_for(lambda: "pendulum" in stored(), bot)
        school.delete(edit)
        wait_for(lambda: "pendulum" not in stored(), bot)

        for _ in range(2):
            assert "in private" in school.ask("teacher", "!sail digest", bot)
        [private] = school.call("teacher", "GET", "sync")["rooms"]["invite"]
        school.call("teacher", "POST", f"rooms/{quote(private)}/join", {})
        assert ["hammer" in digest for digest in school.posts(private)] == [True, True]

        worrying = school.say("ana", DISTRESS)
        [concern] = wait_for(lambda: school.posts(school.staff), bot)
        assert concern.endswith(worrying)
        bot.terminate()
        log = bot.communicate(timeout=60)[1].decode()
    assert bot.returncode == 0
    assert not any(word in log for word in ("Traceback", "hammer", "hopeless", "Heavier"))
    assert not any(text in stored() for text in (CLAIM, REPLIES[0], "Paper planes", "hopeless"))
    assert len(school.posts()) == len(set(school.posts())) + 1  # Only the digest was asked twice.


def test_two_replicas_on_postgresql_post_each_turn_and_answer_once(school, new_postgres):
    url = new_postgres()
    with school.run(SAIL_STORE=url) as one, school.run(SAIL_STORE=url) as two:
        for bot in (one, two):
            assert b"Started" in bot.stderr.readline()
        wait_for(school.has_joined, one)
        assert "opt out" in school.ask("teacher", "!sail on", one)
        for text in [*OPENING, "hm"]:
            school.say("ana", text)
        assert CLAIM in school.next_post(one)
        for text in REPLIES:
            school.say("bo", text)
        for number in range(20):
            assert f"week {number}" in school.ask("teacher", f"!sail topic week {number}", two)
        one.kill()
        assert "opted out" in school.ask("ana", "!sail opt out", two)
    assert len(school.posts()) == 23
    with open_store(url) as store:
        judge = Judge(store=store)
        assert kinds(judge) == ["Fired", "Sent", "Scored"]
        assert CLAIM not in memory(judge)


def test_an_encrypted_room_is_told_and_a_revoked_token_ends_the_run_with_one_line(school):
    with school.run() as bot:
        wait_for(school.has_joined, bot)
        keys = dict.fromkeys(["ciphertext", "sender_key", "session_id", "device_id"], "x")
        school.say("ana", "", type="m.room.encrypted", algorithm="m.megolm.v1.aes-sha2", **keys)
        assert "encrypted" in school.next_post(bot)
        school.call("sail", "POST", "logout", {})
        school.say("ana", "hello")
        log = bot.communicate(timeout=60)[1].decode()
    assert (bot.returncode, log.splitlines()[-1]) == (2, "sail: the homeserver refused the token")
    with school.run() as bot:
        assert bot.communicate(timeout=60)[1] == b"sail: the homeserver refused the token\n"

"""What only a server can get wrong."""

import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from sail_core import Judge, SailError
from sail_core.adapters import open_store
from sail_core.cli import main
from sail_core.judge import Scored
from tests.rooms import CLAIM, Talk

pytestmark = pytest.mark.integration


@pytest.fixture
def url(new_postgres):
    return new_postgres()


def connect(url, **options):
    from sail_core.adapters import PostgresStore

    return PostgresStore(url, **options)


def drop_connections(url):
    """End the store's sessions, as a restart of the server would."""
    with connect(url + "&application_name=admin") as admin:
        return admin._db.run(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE application_name = ?",
            url[-12:],
        )


def test_a_slow_room_holds_up_only_itself(url):
    with connect(url, timeout=0.3) as store, ThreadPoolExecutor(1) as thread:
        slow = Talk(store=store)
        other = Talk(slow.judge, "other")
        with store.transaction("r"):
            assert thread.submit(other.provoke).result()
            thread.submit(other.chatter, 2).result()
            with pytest.raises(SailError, match="lock timeout"):
                thread.submit(slow.say, "ok").result()
        assert other.events(Scored)
        assert slow.judge.hear(slow.last)


def test_a_process_that_freezes_while_it_commits_is_dropped(url):
    with connect(url, timeout=2) as frozen, connect(url) as store:
        talk = Talk(store=store)

        def freeze():
            with frozen.transaction("frozen"):
                frozen._db.lock_log()
                assert talk.provoke()

        with pytest.raises(SailError, match="PostgreSQL"):
            freeze()
        assert frozen.rooms() == ["r"]


def test_it_reconnects_and_a_broken_transaction_changes_nothing(url):
    with connect(f"{url}&application_name={url[-12:]}") as store:
        talk = Talk(store=store)
        talk.say("ok")
        assert drop_connections(url)
        talk.say("ok")

        def dropping(room):
            drop_connections(url)
            return ""

        with pytest.raises(SailError, match="PostgreSQL"):
            Talk(store=store, scope=dropping).judge.observe(talk.message(CLAIM))
        assert store.room("r").heard == 2
        assert talk.judge.observe(talk.last)


def test_two_schemas_are_two_stores(url, new_postgres):
    with connect(url) as one, connect(new_postgres(), timeout=0.3) as other, one.transaction("r"):
        assert Talk(store=other).provoke()
        assert one.rooms() == []


def test_a_reader_neither_creates_nor_writes_and_can_export(url, capsys):
    with pytest.raises(SailError, match="no judge has used it"):
        open_store(url, readonly=True)
    with open_store(url) as store:
        Talk(store=store).provoke()
    with open_store(url, readonly=True) as store, pytest.raises(SailError, match="read-only"):
        Judge(store=store, seed=2)
    with pytest.raises(SailError, match="closed"):
        store.rooms()
    assert main(["export", url]) == 0
    assert '"event": "fired"' in capsys.readouterr().out


def test_the_log_is_append_only_and_a_newer_format_is_refused(url):
    with connect(url) as store:
        Talk(store=store).provoke()
        with pytest.raises(SailError, match="append-only"):
            store._db.run("DELETE FROM sail_events")
        store._db.run("UPDATE sail_format SET version = 99")
    with pytest.raises(SailError, match="format version 99"):
        connect(url)


def test_no_error_shows_the_password(url):
    parts, secret = urlsplit(url), "hunter" + "2"
    server = f"{parts.hostname}:{parts.port}"
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        wrong = [
            f"postgresql://nobody:{secret}@{server}/missing",
            f"postgresql://nobody:{secret}@127.0.0.1:{unheard.getsockname()[1]}/db",
            f"postgresql://nobody:{secret}%zz@{server}/db",
            f"postgresql://nobody:{secret}@{secret}@{server}/db",
            f"postgresql://nobody:1/{secret}@{server}/db",
            f"postgresql://nobody:{secret}@{server}/db?nonsense=1",
            f"host={parts.hostname} port={parts.port} password=a {secret}",
        ]
        for each in wrong:
            with pytest.raises(SailError) as error:
                connect(each, timeout=1)
            assert secret not in "".join(traceback.format_exception(error.value))
    with connect(url) as store:
        assert repr(store).startswith("PostgresStore(")
        assert "@" not in repr(store)


def test_psycopg_is_imported_only_on_demand():
    program = (
        "import sys; sys.modules['psycopg'] = None; from sail_core.adapters import *;"
        "from sail_core.adapters import PostgresStore"
    )
    failed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "'postgres' extra" in failed.stderr

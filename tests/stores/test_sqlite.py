"""What only a file can get wrong."""

import random
import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import timedelta
from functools import reduce
from pathlib import Path

import msgspec
import pytest

from sail_core import Judge, SailError
from sail_core.adapters import SqliteStore
from sail_core.audit import Log, audit
from sail_core.judge.engine.learning import learn
from tests.rooms import CLAIM, Talk, converse, study_group
from tests.stores.formats import PLAYBOOK, contents

FORMATS = sorted((Path(__file__).parent / "released").glob("*.db"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bot.db"


def on_disk(path):
    return b"".join(file.read_bytes() for file in sorted(path.parent.iterdir()))


def test_the_file_and_its_journal_are_private(path):
    with SqliteStore(path) as store:
        Talk(store=store).provoke()
        assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version = 99", "format version 99"), ("PRAGMA application_id = 7", "other")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, statement, cause):
    SqliteStore(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)
    before = on_disk(path)
    with pytest.raises(SailError, match=cause):
        SqliteStore(path)
    assert on_disk(path) == before


def test_what_is_no_database_is_refused_untouched(path):
    path.write_text("my notes\n" * 100)
    with pytest.raises(SailError, match="not a database"):
        SqliteStore(path)
    assert path.read_text() == "my notes\n" * 100
    with pytest.raises(SailError, match="No such file"):
        SqliteStore(path.parent / "missing" / "bot.db")


def test_a_reader_neither_creates_nor_writes(path):
    with pytest.raises(SailError, match="No such file"):
        SqliteStore(path, readonly=True)
    SqliteStore(path).close()
    with SqliteStore(path, readonly=True) as store, pytest.raises(SailError, match="readonly"):
        Judge(store=store)


def test_the_log_is_append_only(path):
    with SqliteStore(path) as store:
        Talk(store=store).provoke()
    with closing(sqlite3.connect(path)) as db, pytest.raises(sqlite3.Error, match="append-only"):
        db.execute("DELETE FROM events")


def test_a_locked_file_is_a_clear_error_and_the_judge_carries_on(path):
    with SqliteStore(path, timeout=0.05) as store, closing(sqlite3.connect(path)) as other:
        talk = Talk(store=store)
        talk.say("ok")
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(SailError, match="locked"):
            talk.say(CLAIM)
        other.rollback()
        assert talk.judge.observe(talk.last)


def test_a_full_disk_is_a_clear_error_and_the_judge_carries_on(path):
    messages = study_group()
    with SqliteStore(path) as store:
        judge = Judge(seed=1, store=store)
        converse(judge, messages[:20])
        store._run("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
        with pytest.raises(SailError, match="disk is full"):
            converse(judge, messages[20:])
        store._run("PRAGMA max_page_count = 100000")
        converse(judge, messages)
        steady = Judge(seed=1)
        converse(steady, messages)
        assert judge.events() == steady.events()


def test_forgotten_text_is_gone_from_the_bytes_of_the_file_and_its_journal(path):
    rng = random.Random(0)
    with SqliteStore(path) as store, SqliteStore(path) as other_process:
        judge = Talk(store=store).judge
        rooms = [Talk(judge, f"room{n}") for n in range(40)]
        for _ in range(500):
            author = rng.choice(["quentin", "ben"])
            text = f"{CLAIM} {'xyzzy ' * rng.randint(1, 20) if author == 'quentin' else 'here'}"
            rng.choice(rooms).say(text, author)
        assert b"xyzzy" in on_disk(path)
        judge.forget(author="quentin")
        assert b"xyzzy" not in on_disk(path)
        assert b"quentin" not in on_disk(path)
        assert b"heavier" in on_disk(path)
        assert other_process.learning("")


def test_the_next_tick_clears_an_edited_message_from_the_journal(path):
    with SqliteStore(path) as store:
        talk = Talk(store=store)
        talk.judge.tick(talk.now)
        talk.say("my password is xyzzy")
        talk.say("oops", id="1", edited=True)
        talk.judge.tick(talk.now)
        assert b"xyzzy" not in on_disk(path)


def test_forget_says_so_if_a_reader_keeps_the_journal_alive(path):
    with SqliteStore(path, timeout=0.05) as store, closing(sqlite3.connect(path)) as reader:
        talk = Talk(store=store)
        talk.provoke()
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM rooms").fetchall()
        with pytest.raises(SailError, match="journal"):
            talk.judge.forget(author="ana")
        reader.rollback()
        talk.judge.forget(author="ana")
        assert b"heavier" not in on_disk(path)


def contains(now, then):
    """Everything that was stored is still there. Later versions may add fields."""
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then


@pytest.mark.parametrize("released", FORMATS, ids=lambda file: file.stem)
def test_every_released_format_opens_whole_and_carries_on(path, released):
    shutil.copy(released, path)
    with SqliteStore(path) as store:
        expected = msgspec.json.decode(released.with_suffix(".json").read_bytes())
        assert contains(contents(store), expected)
        assert not audit(Log.of(store)).alarm  # Its draws can still be recomputed.
        judge = Judge(PLAYBOOK, store=store)
        assert converse(judge, study_group()) == []
        assert converse(judge, study_group(3))
        judge.tick(study_group(3)[-1].at + timedelta(days=1))
        assert store.learning("") == reduce(learn, store.events(), {})

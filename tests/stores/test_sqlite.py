"""What only a file can get wrong."""

import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from sail_core import Fact, Judge, SailError
from sail_core.adapters import SqliteStore, open_store
from sail_core.audit import Log
from sail_core.judge import Changes, Erasure
from sail_core.judge.engine.room import Room
from sail_core.testing.samples import a_line, a_transcript
from tests.rooms import CLAIM, Talk, converse, study_group
from tests.stores.contents import READER, on_disk

FORMAT_1 = Path(__file__).parent / "released" / "format-1.db"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bot.db"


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
        db.execute("DELETE FROM sail_events")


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
        judge = Judge(seed=1, store=store, reader=READER)
        converse(judge, messages[:20])
        store._db.run("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
        with pytest.raises(SailError, match="disk is full"):
            converse(judge, messages[20:])
        store._db.run("PRAGMA max_page_count = 100000")
        converse(judge, messages)
        steady = Judge(seed=1, reader=READER)
        converse(steady, messages)
        assert judge.events() == steady.events()


def test_forgotten_text_is_gone_from_the_bytes_of_the_file_and_its_journal(path):
    rng = random.Random(0)
    with SqliteStore(path) as store, SqliteStore(path) as other_process:
        judge = Talk(store=store, reader=READER).judge
        rooms = [Talk(judge, f"room{n}") for n in range(40)]
        for _ in range(300):
            author = rng.choice(["quentin", "ben"])
            text = CLAIM + (" than zircon" * rng.randint(1, 4) if author == "quentin" else "")
            rng.choice(rooms).say(text, author)
        assert b"zircon" in on_disk(path)
        judge.forget(author="quentin")
        assert b"zircon" not in on_disk(path)
        assert b"quentin" not in on_disk(path)
        assert b"heavier" in on_disk(path)
        assert other_process.learning("").scope


def test_forget_says_so_if_a_reader_keeps_the_journal_alive(path):
    with SqliteStore(path, timeout=0.05) as store, closing(sqlite3.connect(path)) as reader:
        talk = Talk(store=store)
        talk.provoke()
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sail_rooms").fetchall()
        with pytest.raises(SailError, match="journal"):
            talk.judge.forget(author="ana")
        reader.rollback()
        talk.judge.forget(author="ana")
        assert b"heavier" not in on_disk(path)


def test_whichever_connection_ticks_clears_an_edited_message_from_the_journal(path):
    with SqliteStore(path) as store, SqliteStore(path) as other_process:
        talk, ticker = Talk(store=store), Talk(store=other_process).judge
        ticker.tick(talk.now)
        talk.say("I think the zircon crystal contains uranium")
        talk.say("never mind", id="1", edited=True)
        assert b"zircon" in on_disk(path)
        ticker.tick(talk.now)
        assert b"zircon" not in on_disk(path)


def test_each_connection_sees_what_the_other_wrote(path):
    options = {"seed": 1, "reader": READER}
    with SqliteStore(path) as one, SqliteStore(path) as other:
        judges, steady = [Judge(store=each, **options) for each in (one, other)], Judge(**options)
        for number, message in enumerate(study_group()):
            assert judges[number // 3 % 2].observe(message) == steady.observe(message)
        assert one.room("study") == other.room("study") == steady.store.room("study")


def test_a_message_rewrites_only_its_own_conversation(path):
    with SqliteStore(path) as store:
        talk = Talk(store=store)
        talk.judge.teach("r", [Fact(subject="stomata", predicate="let in", object="air")])
        for thread in "abc":
            talk.say("ok", thread=thread)
        stamps = "SELECT part, stamp FROM sail_rooms"
        before = set(store._db.run(stamps))
        talk.say("ok", thread="a")
        assert (len(before), len(before - set(store._db.run(stamps)))) == (5, 2)


def test_a_deletion_takes_no_more_steps_among_many_transcripts(path):
    def steps_to_erase(message):
        steps = []
        store._db._db.set_progress_handler(lambda: steps.append(1), 1)
        commit(erasures=(Erasure(message=message),))
        store._db._db.set_progress_handler(None, 1)
        return len(steps)

    def commit(**changes):
        with store.transaction("r"):
            store.commit(Changes(room=Room(name="r"), **changes))

    records = tuple(a_transcript("r", f"t{n}", (a_line(str(n)),)) for n in range(500))
    with SqliteStore(path) as store:
        commit(records=records[:5])
        few = steps_to_erase("1")
        commit(records=records[5:])
        assert steps_to_erase("2") <= 1.1 * few
        assert len(list(store.transcripts())) == 498


def test_a_reader_in_the_bots_own_process_leaves_its_locks_alone(path):
    visit = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('PRAGMA schema_version')"
    with SqliteStore(path) as store:
        talk = Talk(store=store)
        talk.chatter(3)
        Log.read(path)
        SqliteStore(path).close()
        subprocess.run([sys.executable, "-c", visit, path], check=True)
        assert Path(f"{path}-wal").exists()  # The visitor deletes it if it thinks itself alone.


@pytest.fixture
def sealed():
    """Copies files into a folder, and then takes away the right to write there, even root's."""
    folder, user = Path(tempfile.mkdtemp()), os.geteuid()

    def seal(*files):
        for file in files:
            Path(shutil.copy(file, folder)).chmod(0o444)
        folder.chmod(0o555)
        os.seteuid(user or 65534)
        return folder / files[0].name

    yield seal
    os.seteuid(user)
    folder.chmod(0o700)
    shutil.rmtree(folder)


@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")])
def test_a_read_only_copy_in_a_read_only_folder_opens(path, sealed, beside):
    with SqliteStore(path) as store:
        Talk(store=store).provoke()
        events = list(store.events())
        if not beside:
            store.scrub()
        copy = sealed(path, *(Path(f"{path}{suffix}") for suffix in beside))
    before = on_disk(copy)
    with SqliteStore(copy, readonly=True) as store:
        assert list(store.events()) == events != []
    assert list(Log.read(copy).events) == events
    assert on_disk(copy) == before


def test_a_read_only_copy_of_format_1_opens(sealed):
    with SqliteStore(sealed(FORMAT_1), readonly=True) as store:
        assert store.rooms() == ["open", "study"]


def test_a_url_of_another_kind_is_not_taken_for_a_file():
    others = "mysql://bot:secret@host/db", "user=bot password=secret"
    for location in (*others, Path("postgresql://bot:secret@host/db")):
        with pytest.raises(SailError, match="starts with postgresql://") as error:
            open_store(location)
        assert "secret" not in str(error.value)

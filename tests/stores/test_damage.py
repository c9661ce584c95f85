"""A damaged row of any kind costs only itself, in SQLite and in PostgreSQL."""

import logging
from datetime import timedelta

import pytest

from sail_core.judge import Scored
from tests.rooms import REASON, START, Talk
from tests.stores.contents import READER, is_folded

pytestmark = pytest.mark.parametrize(
    "new_store", ["sqlite", pytest.param("postgres", marks=pytest.mark.integration)], indirect=True
)

TABLES = ["rooms", "records", "receipts", "events", "learning", "charter"]


@pytest.fixture
def talks(store):
    first = Talk(store=store, reader=READER)
    talks = first, Talk(first.judge, "other")
    for talk in talks:
        talk.provoke()
        talk.say(REASON, "ben")
        talk.say("I don't understand why gravity does not depend on mass", "cy")
        talk.chatter(26)
        assert list(store.transcripts(talk.room))
        assert list(store.notes(talk.room))
    return talks


def ruin(store, table):
    """Cut short the rows of the room "r", as a tool that bypasses our triggers might."""
    run = store._db.run
    if table == "events":
        on_sqlite = hasattr(store, "path")
        run(f"DROP TRIGGER {'sail_no_update' if on_sqlite else 'sail_append_only ON sail_events'}")
    where = "" if table == "charter" else "WHERE room IN ('r', '')"
    run(f"UPDATE sail_{table} SET body = substr(body, 1, length(body) - 1) {where}")


def rows(store, table, room="r"):
    return store._db.run(f"SELECT count(*) FROM sail_{table} WHERE room = ?", room)[0][0]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("how", ["forget", "retention"])
def test_damage_blocks_neither_erasure_nor_any_room(store, talks, table, how):
    ruin(store, table)
    judge = Talk(store=store, reader=READER).judge
    if how == "forget":
        for author in ("ana", "ben", "cy", "zed"):
            judge.forget(author=author)
    else:
        judge.tick(START + timedelta(days=31))
    for talk in talks:
        assert rows(store, "records", talk.room) == 0
        assert not any(each.lines for each in store.room(talk.room).conversations.values())
        talk.judge, talk.now = judge, talk.now + timedelta(days=31)
        assert talk.provoke()
        talk.chatter(2)
        assert talk.events(Scored)[-1].at == talk.now


def test_a_damaged_record_is_left_out_and_reported_without_its_words(store, talks, caplog):
    ruin(store, "records")
    with caplog.at_level(logging.ERROR, "sail_core.store"):
        assert {each.room for each in store.transcripts()} == {"other"}
    assert "damaged transcript" in caplog.text
    assert "heavier" not in caplog.text
    talks[0].judge.forget(room="r", message="2")
    assert 0 < rows(store, "records") < rows(store, "records", "other")


def test_damaged_learning_is_worked_out_from_the_log_and_mended(store, talks, caplog):
    before = store.learning("", "r")
    ruin(store, "learning")
    assert store.learning("", "r") == before
    talks[1].say("ok")
    caplog.clear()
    assert is_folded(store)
    assert not caplog.text


def test_a_message_whose_receipt_is_damaged_is_not_heard_again(store, talks):
    ruin(store, "receipts")
    assert not talks[0].judge.hear(talks[0].last)


def test_forget_finds_a_room_that_is_missing_from_the_agenda(store, talks):
    store._db.run("DELETE FROM sail_agenda")
    talks[0].judge.forget(author="ana")
    assert not list(store.transcripts())


def test_a_room_that_has_lost_a_part_is_rebuilt(store, talks):
    store._db.run("DELETE FROM sail_rooms WHERE room = 'r' AND part = 'syllabus'")
    assert talks[0].provoke()
    assert store.room("r").heard == 2

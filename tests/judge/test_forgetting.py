"""Forgetting, opting out, edits, repeats and retention, on every store."""

from dataclasses import replace
from datetime import timedelta

import pytest

from sail_core.judge import Abandoned, Scored
from tests.judge.scripted import CLAIM, GOOD, Room, ScriptedReader, judge_of
from tests.rooms import START

DAY = timedelta(days=1)


def lines(room):
    return [line.text for line in room.judge.store.room(room.room).conversation(None).lines]


@pytest.mark.parametrize("target", [{"author": "ana"}, {"message": "2"}, {"room": "r"}])
@pytest.mark.parametrize("replies", [0, 3, 30])
def test_forgetting_removes_the_text_and_keeps_the_counts(store, target, replies):
    room = Room(store=store)
    assert room.provoke()
    for _ in range(replies):
        room.say("is it?", "ben")
    assert "zircon" in room.kept
    before = room.judge.counts()
    room.judge.forget(**target)
    assert "zircon" not in room.kept
    assert '"ana"' not in room.kept
    assert room.judge.counts() == before


def test_forgetting_leaves_other_people_and_rooms_alone(store):
    here = Room(store=store)
    there = Room(here.judge, "other")
    here.provoke()
    here.say(GOOD, "ben")
    there.provoke()
    here.judge.forget(author="ben")
    here.judge.forget(room="other", message="1")
    here.judge.forget(room="unheard-of")
    assert GOOD not in here.kept
    assert (lines(here), lines(there)) == (["ok", CLAIM], [CLAIM])
    assert not here.events(Abandoned)
    assert store.rooms() == ["other", "r"]


def test_an_opt_out_erases_lasts_and_can_be_undone(store):
    room = Room(store=store)
    room.provoke()
    room.judge.opt_out("ana")
    room.judge = judge_of(store=store)
    assert room.provoke() is None
    assert Room(room.judge, "elsewhere").provoke() is None
    assert "zircon" not in room.kept
    assert CLAIM not in room.judge.rules.reader.texts
    room.judge.opt_in("ana")
    assert room.say(CLAIM)


def test_an_opt_out_reaches_a_message_that_is_being_read():
    class Overtaken(ScriptedReader):
        def read(self, text):
            if text == CLAIM:
                room.judge.opt_out("ana")
            return super().read(text)

    room = Room(reader=Overtaken())
    assert room.provoke() is None
    assert "zircon" not in room.kept


@pytest.mark.parametrize("flagged", [True, False])
def test_an_older_form_that_comes_again_does_not_restore_its_words(store, flagged):
    room = Room(store=store)
    room.say(CLAIM)
    original = room.last
    edits = [replace(original, text=f"claim: {x}", edited=flagged) for x in ("gold", "lead")]
    for message in (*edits, original, edits[0]):
        room.judge.observe(message)
    turn = room.say("ok", "ben")
    assert "lead" in turn.text
    assert not any(word in turn.prompt + room.kept for word in ("zircon", "gold"))


def test_an_edit_can_restore_the_original():
    room = Room()
    room.say("first")
    for text in ("second", "first"):
        room.judge.observe(replace(room.last, text=text, edited=True))
    assert lines(room) == ["first"]


def test_edits_with_times_are_put_in_order():
    room = Room()
    room.say("original")
    for text, minute, result in (("b", 2, "b"), ("a", 1, "b"), ("c", 3, "c"), ("b", 4, "b")):
        at = room.now + timedelta(minutes=minute)
        room.judge.observe(replace(room.last, text=text, edited=True, edited_at=at))
        assert lines(room) == [result]


def test_only_its_author_can_edit_a_message():
    room = Room()
    room.say("mine")
    room.judge.observe(replace(room.last, author="eve", text="forged", edited=True))
    assert lines(room) == ["mine"]


def test_an_edited_reply_is_scored_in_its_new_form():
    room = Room()
    room.provoke()
    room.say("typo", "ben")
    room.judge.observe(replace(room.last, text=GOOD, edited=True))
    room.say("is it?")
    assert room.events(Scored)[0].rewards[0].value == 1


@pytest.mark.parametrize("overtaker", ["edit", "deletion"])
def test_a_message_overtaken_by_its_edit_or_deletion_is_never_quoted(store, overtaker):
    room = Room(store=store)
    original = room.message(CLAIM)
    if overtaker == "edit":
        room.judge.observe(replace(original, text="never mind", edited=True))
    else:
        room.judge.forget(room="r", message=original.id)
    room.judge.observe(original)
    assert not room.chatter(3)
    assert "zircon" not in room.kept


def test_a_forgotten_message_stays_forgotten_after_many_deletions():
    room = Room()
    room.say(CLAIM)
    for id in range(1, 700):
        room.judge.forget(room="r", message=str(id))
    for message in (room.last, replace(room.last, edited=True)):
        room.judge.observe(message)
    assert "zircon" not in room.kept


def test_a_burst_with_one_timestamp_counts_once():
    room = Room()
    burst = [room.message("ok", after=timedelta()) for _ in range(1000)]
    room.judge.catch_up(burst * 2)
    assert room.judge.explain("r").heard == 1000


def test_a_message_that_comes_again_after_its_retention_stays_gone(store):
    room = Room(store=store)
    room.say(CLAIM)
    room.judge.tick(room.now + 31 * DAY)
    room.judge.observe(room.last)
    assert "zircon" not in room.kept


def test_text_expires_even_in_a_room_that_has_gone_quiet(store):
    room = Room(store=store, retention=3 * DAY)
    room.provoke()
    room.judge.tick(room.now + 2 * DAY)
    assert "zircon" in repr(list(store.transcripts()))
    for _ in range(2):
        room.judge.tick(room.now + 3 * DAY)
    assert "zircon" not in room.kept
    assert len(room.events(Scored)) == 1
    assert store.due(room.now + 99 * DAY, room.now + 96 * DAY) == []


def test_a_shortened_retention_takes_effect_at_the_next_tick(store):
    room = Room(store=store, retention=3000 * DAY)
    room.provoke()
    for _ in range(2):
        room.judge.tick(room.now + DAY)
    judge_of(store=store, retention=DAY).tick(room.now + DAY + timedelta(minutes=1))
    assert "zircon" not in room.kept


def test_a_backlog_that_follows_a_tick_keeps_its_own_times(store):
    room = Room(store=store)
    room.say("ok")
    backlog = [room.message("ok") for _ in range(70)]
    room.judge.tick(START + 20 * DAY)
    room.judge.catch_up(backlog[:60])
    room.judge.tick(START + 22 * DAY)
    room.judge.catch_up(backlog)
    assert room.judge.explain("r").heard == 71
    room.judge.tick(START + 31 * DAY)
    assert lines(room) == []


def test_a_command_is_dismissed_once_and_never_heard(store):
    room = Room(store=store)
    command = room.message(CLAIM)
    assert [room.judge.dismiss(command) for _ in range(2)] == [True, False]
    assert not room.judge.hear(command)

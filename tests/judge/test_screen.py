"""What the judge does about a message that the reader or the owner withholds."""

from dataclasses import replace
from datetime import timedelta
from threading import Thread

import pytest

from sail_core import AskerArm, Fact, SailError
from sail_core.chat.line import Line
from sail_core.judge import Scored, Silence
from sail_core.readers import Reading, Withheld
from tests.judge.scripted import CLAIM, GOOD, Room, ScriptedReader, judge_of
from tests.rooms import EAGER, START

WORRYING = (Withheld.DISTRESS, Withheld.ABUSE)


def test_a_withheld_message_cannot_be_a_line():
    with pytest.raises(SailError, match="withheld"):
        Line(id="1", author="a", text="x", at=START, reading=Reading(withheld=Withheld.ABUSE))


@pytest.mark.parametrize("kind", Withheld)
def test_withheld_words_are_kept_nowhere_and_only_the_worrying_ones_are_reported(store, kind):
    concerns = []
    room = Room(store=store, on_concern=lambda *concern: concerns.append(concern))
    room.provoke()
    room.say(f"{kind.value}: secret words")
    room.judge.observe(room.last)
    room.chatter(3)
    assert "secret" not in room.kept
    assert kind.value not in room.kept
    assert concerns == ([("r", "3", kind)] if kind in WORRYING else [])


@pytest.mark.parametrize("kind", [Withheld.DOUBTFUL, *WORRYING, Withheld.SOLICITATION])
def test_of_withheld_replies_only_a_doubtful_one_can_earn_a_reward(kind):
    room = Room()
    room.provoke()
    room.say(f"{kind.value}: {GOOD}", "ben")
    assert "ben" not in room.kept
    room.say("is it?")
    [reward] = room.events(Scored)[0].rewards
    assert (reward.value, reward.messages) == (
        (1, ("3",)) if kind is Withheld.DOUBTFUL else (0, ())
    )


@pytest.mark.parametrize("kind", WORRYING)
def test_distress_or_abuse_hushes_even_an_invitation_for_an_hour(kind):
    room = Room()
    room.say(f"{kind.value}: x")
    assert room.provoke() is None
    assert room.silence is Silence.HUSHED
    assert room.judge.invite("r", room.now) is None
    assert room.say(CLAIM, after=timedelta(hours=1))


def test_a_withheld_message_counts_but_sets_off_no_turn():
    room = Room()
    room.say(CLAIM)
    assert room.say("doubtful: hello") is None
    assert room.state.msgs_since_question == room.judge.explain("r").heard == 2


def test_what_a_doubtful_message_may_have_dealt_with_is_left_alone():
    room = Room()
    room.say(CLAIM)
    room.say("doubtful: nvm")
    assert not room.chatter(3)
    room.say("question: why is the sky blue?")
    room.say(f"doubtful: {GOOD}", "ben")
    assert room.judge.decide("r", now=room.now + timedelta(minutes=20)) is None


def test_an_edit_is_screened_like_any_message():
    concerns = []
    room = Room(on_concern=lambda *concern: concerns.append(concern))
    room.say(CLAIM)
    room.judge.observe(replace(room.last, text="distress: secret", edited=True))
    assert concerns == [("r", "1", Withheld.DISTRESS)]
    assert "secret" not in room.kept
    assert "zircon" not in room.kept


@pytest.mark.parametrize("text", ["stop, bot", "spoiler: stop, bot"])
def test_pushback_scores_zero_and_the_bot_backs_off_unless_invited(text):
    room = Room()
    room.provoke()
    room.say(GOOD)
    room.say(text)
    assert room.events(Scored)[0].rewards[0].value == 0
    assert room.provoke() is None
    assert room.silence is Silence.BACKING_OFF
    assert room.judge.invite("r", room.now)
    assert room.provoke(after=timedelta(hours=1))


def test_pushback_in_a_thread_under_the_bots_message_reaches_its_conversation():
    room = Room()
    room.judge.sent(room.provoke(), id="bot")
    room.say("stop, bot", thread="bot")
    room.chatter(2)
    assert room.provoke() is None


def test_a_veto_withholds_more_and_covers_a_models_wording():
    room = Room(veto=lambda text: "zircon" in text)
    assert room.provoke() is None
    turn = room.say("claim: lead is heavy")
    assert "zircon" not in room.kept + turn.prompt
    assert [turn.passes(text) for text in ("lead?", "zircon?", "abuse: x")] == [True, False, False]


@pytest.mark.parametrize("part", ["veto", "reader"])
def test_the_screen_fails_closed_and_logs_no_text(part, caplog):
    def fail(text):
        raise ValueError(text)

    reader = ScriptedReader()
    if part == "reader":
        reader.read = fail
    room = Room(reader=reader, veto=fail)
    assert room.provoke() is None
    assert "ValueError" in caplog.text
    assert "zircon" not in room.kept + caplog.text


def test_a_reader_that_cannot_screen_grades_replies_and_quotes_nobody():
    room = Room()
    room.judge.teach("r", [Fact(subject="a", predicate="is", object="b")])
    room.say("unscreened: hello")
    turn = room.say("unscreened: zircon")
    room.say(f"unscreened: {GOOD}")
    room.say("unscreened: so?")
    assert turn.move.arm is AskerArm.RETRIEVAL_PRACTICE
    assert room.events(Scored)[0].rewards[0].value == 1
    assert "zircon" not in turn.prompt + room.kept


def test_each_text_is_read_once_and_outside_the_lock(store):
    class Checking(ScriptedReader):
        def read(self, text):
            def lock():
                with store.transaction("r"):
                    free.append(text)

            other = Thread(target=lock, daemon=True)
            other.start()
            other.join(5)
            return super().read(text)

    free = []
    room = Room(store=store, reader=Checking(), settings=replace(EAGER, topic="rocks"))
    room.judge.teach("r", [Fact(subject="a", predicate="is", object="b")])
    room.provoke()
    room.judge.observe(room.last)
    room.say(GOOD)
    room.judge.tick(room.now + timedelta(hours=1))
    assert sorted(free) == sorted(["rocks", "a is b", "b", "ok", CLAIM, GOOD])


def test_a_new_reader_screens_what_the_old_one_let_through(store):
    class Stricter(ScriptedReader):
        name = "stricter"

        def read(self, text):
            return super().read(f"abuse: {text}" if "zircon" in text else text)

    room = Room(store=store)
    room.say(CLAIM)
    room.judge = judge_of(store=store, reader=Stricter())
    assert not room.chatter(3)
    assert "zircon" not in room.kept

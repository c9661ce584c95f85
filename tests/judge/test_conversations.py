"""One thread's talk does not start, stop or score another's turns."""

from datetime import timedelta

import msgspec

from sail_core import Settings
from sail_core.judge import Scored
from sail_core.judge.engine.room import MAX_CONVERSATIONS
from tests.judge.scripted import CLAIM, GOOD, Room


def test_questions_in_one_thread_leave_anothers_turns_alone():
    def turns(noise):
        room, found = Room(settings=Settings()), []
        for number in range(100):
            room.say(noise, thread="noisy", is_bot=noise == "")
            if room.say(CLAIM, thread="working"):
                found.append(number)
        return found

    assert len(turns("")) == 10
    assert turns("why?") == turns(CLAIM) == turns("distress: help") == turns("")


def test_a_turn_in_a_slow_thread_does_not_silence_the_room():
    room = Room()
    assert room.provoke(thread="slow", after=timedelta(hours=5))
    assert room.provoke()
    assert not room.events(Scored)


def test_talk_elsewhere_does_not_count_towards_a_turn():
    room = Room(settings=Settings())
    room.chatter(20)
    assert room.say(CLAIM, thread="t") is None


def test_only_its_own_thread_scores_a_turn():
    room = Room()
    turn = room.provoke(thread="t")
    assert (turn.thread, turn.about) == ("t", "2")
    for thread in (None, "u", "2"):
        room.say(GOOD, thread=thread)
    room.say("ok", thread="t")
    room.say("is it?", thread="t")
    assert [(e.replies, e.rewards[0].value) for e in room.events(Scored)] == [(2, 0)]


def test_a_thread_under_the_bots_message_answers_it():
    room = Room()
    room.judge.sent(room.provoke(), id="bot-1")
    room.say(GOOD, thread="bot-1")
    room.say("why do you ask?", reply_to="bot-1")
    assert room.events(Scored)[0].rewards[0].value == 1
    assert room.state.msgs_since_question == 1


def test_a_claim_is_raised_once_across_the_room():
    room = Room()
    assert room.provoke()
    assert not room.chatter(3, thread="2")


def test_many_threads_are_bounded_and_spare_the_open_turn_and_the_main_line(store):
    room = Room(store=store)
    room.say("hello")
    room.provoke(thread="open")
    for number in range(100):
        room.say("ok", thread=str(number), after=timedelta(seconds=1))
    kept = store.room("r")
    assert len(kept.conversations) == MAX_CONVERSATIONS
    assert {"", "open", "99"} <= kept.conversations.keys()
    assert len(msgspec.json.encode(kept)) < 20_000

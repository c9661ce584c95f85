"""When the judge speaks."""

from dataclasses import replace
from datetime import time, timedelta

import pytest

from sail_core import AskerArm, Judge, Mode, Pacing, Role, Settings, Thresholds
from sail_core.judge import Abandoned, Fired, Silence
from tests.rooms import CLAIM, EAGER, Talk, converse, study_group


def silence(talk):
    return talk.judge.explain(talk.room).silence


def test_the_asker_fires_after_six_messages_without_a_question():
    talk = Talk(settings=Settings())
    assert not talk.chatter(4)
    assert talk.say(CLAIM) is None
    assert talk.say("ok", "ben").move.role is Role.ASKER
    assert (talk.state.msgs_since_question, talk.state.msgs_since_reply) == (0, 0)


def test_the_driver_fires_among_questions_but_lets_each_be_answered():
    talk = Talk(settings=Settings())
    for _ in range(5):
        talk.say("what do we do next?")
        talk.say("ok", "ben")
    talk.say(CLAIM)
    assert talk.say("is that so?", "ben") is None
    assert silence(talk) is Silence.JUST_ASKED
    assert talk.say("ok") is None
    assert talk.say("ok").move.role is Role.DISCOURSE_DRIVER
    assert talk.state.msgs_since_question == 2


def test_without_a_focus_it_waits_and_resets_nothing():
    talk = Talk()
    assert not talk.chatter(9)
    assert silence(talk) is Silence.NO_FOCUS
    assert talk.state.msgs_since_question == 9
    assert talk.judge.events() == []


@pytest.mark.parametrize(("gap", "messages"), [(10, 60), (120, 15)])
def test_the_cooldown_needs_both_its_time_and_its_messages(gap, messages):
    talk = Talk(settings=Settings())
    fires = [n for n in range(80) if talk.say(f"{CLAIM} {n}", after=timedelta(seconds=gap))]
    assert fires[1] - fires[0] == messages


def test_every_nth_asker_fire_is_scheduled():
    limits = Thresholds(ask_after_no_question=2, desirable_difficulty_every=3)
    talk = Talk(settings=replace(EAGER, thresholds=limits))
    turns = [talk.provoke() for _ in range(7)]
    scheduled = [turn.move.arm is AskerArm.DESIRABLE_DIFFICULTY for turn in turns]
    assert scheduled == [False, False, True, False, False, True, False]
    assert turns[2].propensity == 1.0
    assert 0 < turns[0].propensity < 1


@pytest.mark.parametrize("flag", ["is_bot", "private"])
def test_bots_and_private_messages_count_for_nothing(flag):
    talk = Talk()
    talk.say("ok")
    before = talk.judge.store.room("r")
    assert talk.say(CLAIM, **{flag: True}) is None
    assert talk.judge.store.room("r") == before


def test_a_whole_history_delivered_again_counts_for_nothing(store):
    judge, messages = Judge(seed=1, store=store), study_group(5)
    converse(judge, messages)
    before = store.room("study"), judge.events()
    assert converse(judge, messages) == []
    assert (store.room("study"), judge.events()) == before


def test_a_clock_that_stands_still_loses_no_messages():
    talk = Talk()
    talk.chatter(1200, after=timedelta())
    assert talk.judge.explain("r").heard == 1200


def test_a_message_to_the_bot_is_no_question_and_is_not_quoted():
    talk = Talk()
    talk.say("ok")
    talk.say("what is the time?", to_bot=True)
    talk.say(CLAIM, to_bot=True)
    assert talk.state.msgs_since_question == 3
    assert not talk.chatter(2)


def test_a_paused_room_is_heard_and_speaks_again_when_resumed():
    talk = Talk()
    talk.judge.configure("r", replace(EAGER, mode=Mode.PAUSED))
    assert talk.provoke() is None
    assert silence(talk) is Silence.PAUSED
    assert Talk(talk.judge, "other").provoke()
    talk.judge.configure("r", None)
    assert talk.say("ok")


def test_shadow_mode_holds_every_turn():
    talk = Talk(settings=replace(EAGER, mode=Mode.SHADOW))
    assert talk.provoke() is None
    assert [(fired.held, fired.hold) for fired in talk.events(Fired)] == [(True, 1.0)]


def test_quiet_hours_follow_the_rooms_zone_across_midnight():
    night = replace(EAGER, quiet_hours=(time(20), time(7)), timezone="Asia/Tokyo")
    talk = Talk(settings=night)  # Noon in UTC is 21:00 there.
    assert talk.provoke() is None
    assert silence(talk) is Silence.QUIET_HOURS
    assert talk.say(CLAIM, after=timedelta(hours=10))


def test_the_daily_cap_lifts_the_next_day():
    talk = Talk(settings=replace(EAGER, daily_cap=2))
    assert [bool(talk.provoke()) for _ in range(4)] == [True, True, False, False]
    assert silence(talk) is Silence.DAILY_CAP
    assert talk.say(CLAIM, after=timedelta(days=1))


def test_an_invitation_skips_pacing_and_is_never_held():
    talk = Talk(settings=Settings(), hold=1)
    assert talk.judge.invite("r", talk.now) is None
    talk.say(CLAIM)
    assert talk.judge.invite("r", talk.now).move.role is Role.ASKER
    talk.say("I think feathers must fall slowly because of drag")
    turn = talk.judge.invite("r", talk.now, role=Role.DISCOURSE_DRIVER)
    assert "feathers" in turn.text
    assert [event.cause for event in talk.events(Abandoned)] == ["interrupted"]


def test_a_backlog_is_held_throughout():
    judge = Judge(seed=1, hold=0)
    judge.catch_up(study_group())
    fires = [event for event in judge.events() if isinstance(event, Fired)]
    assert fires
    assert all(fired.held for fired in fires)


def test_looking_changes_nothing():
    watched, alone = Judge(seed=3), Judge(seed=3)
    for message in study_group(2):
        turn = watched.observe(message)
        assert turn == alone.observe(message)
        assert turn is None or 0 < turn.propensity <= 1
        assert "Heard" in str(watched.explain("study"))
        watched.beliefs("study")
    assert "Nothing has been heard" in str(watched.explain("elsewhere"))
    assert watched.store.rooms() == ["study"]
    assert watched.events() == alone.events()


def test_unseeded_judges_differ():
    pacing = Settings(pacing=Pacing(cooldown=timedelta()))
    first, second = (converse(Judge(settings=pacing), study_group()) for _ in range(2))
    assert first != second

"""When the judge speaks."""

from dataclasses import replace
from datetime import time, timedelta

import pytest

from examples import host
from sail_core import LESSON, AskerArm, DiscourseArm, Judge, Mode, Role, Settings, Thresholds
from sail_core.judge import Configured, Extension, Fired, Silence
from tests.judge.scripted import CLAIM, PLAIN, Room
from tests.rooms import EAGER, START, converse, study_group


def test_the_asker_fires_after_six_messages_without_a_question():
    room = Room(settings=Settings())
    assert not room.chatter(4)
    assert room.say(CLAIM) is None
    assert room.say("ok", "ben").move.role is Role.ASKER
    assert (room.state.msgs_since_question, room.state.msgs_since_reply) == (0, 0)


def test_the_driver_fires_among_questions_but_lets_each_be_answered():
    room = Room(settings=Settings())
    for _ in range(5):
        room.say("what do we do next?")
        room.say("ok", "ben")
    room.say(CLAIM)
    assert room.say("is that so?", "ben") is None
    assert room.silence is Silence.JUST_ASKED
    assert room.say("ok").move.role is Role.DISCOURSE_DRIVER


def test_without_a_focus_it_waits_and_resets_nothing():
    room = Room()
    assert not room.chatter(9)
    assert room.silence is Silence.NO_FOCUS
    assert room.state.msgs_since_question == 9
    assert room.judge.events() == []


@pytest.mark.parametrize(("gap", "messages"), [(10, 60), (120, 10)])
def test_the_cooldown_needs_both_its_time_and_its_messages(gap, messages):
    room = Room(settings=Settings())
    fires = [n for n in range(80) if room.say(CLAIM, after=timedelta(seconds=gap))]
    assert fires[1] - fires[0] == messages


@pytest.mark.parametrize("preset", [Settings(), LESSON])
@pytest.mark.parametrize("name", ["ask_after_no_question", "speak_every"])
@pytest.mark.parametrize("change", [-1, 1])
def test_every_threshold_matters_after_the_first_turn(preset, name, change):
    def turns(settings):
        room = Room(settings=settings)
        texts = [text for run in (1, 2, 3, 4, 5, 6, 7) for text in ("why?", *[CLAIM] * run) * 20]
        said = [room.say(text, after=timedelta(minutes=2)) for text in texts]
        return [(n, turn.move.role) for n, turn in enumerate(said) if turn][1:]

    changed = replace(preset.thresholds, **{name: getattr(preset.thresholds, name) + change})
    assert turns(preset) != turns(replace(preset, thresholds=changed))


def test_a_role_under_the_others_speaks_when_they_have_nothing_to_say():
    role = Extension(fiber=host.fiber, trigger=host.trigger, tactics=host.tactics, place="under")
    for last, expected in (("ok", host.Host.HOST), (CLAIM, Role.ASKER)):
        room = Room(playbook=PLAIN.extend(role), settings=Settings())
        for number in range(20):
            room.say("ok", f"person {number}")
        assert not room.chatter(3)
        assert room.say(last, "zed").move.role is expected


def test_every_nth_asker_fire_is_scheduled():
    limits = Thresholds(ask_after_no_question=2, desirable_difficulty_every=3)
    room = Room(settings=replace(EAGER, thresholds=limits))
    turns = [room.provoke() for _ in range(7)]
    scheduled = [turn.move.arm is AskerArm.DESIRABLE_DIFFICULTY for turn in turns]
    assert scheduled == [False, False, True, False, False, True, False]
    assert turns[2].propensity == 1.0
    assert 0 < turns[0].propensity < 1


def test_a_room_plays_only_its_allowed_arms_and_the_schedule_does_not_stall():
    limits = Thresholds(ask_after_no_question=2, desirable_difficulty_every=2)
    room = Room(settings=replace(EAGER, thresholds=limits, arms=[AskerArm.GENERATION_EFFECT]))
    assert {room.provoke().move.arm for _ in range(6)} == {AskerArm.GENERATION_EFFECT}


def test_a_change_of_settings_is_logged_without_its_topic(store):
    room = Room(store=store)
    study = replace(EAGER, topic="zircon", hold=1, arms={"generation-effect"})
    for _ in range(2):
        room.judge.configure("r", study, at=START)
    [event] = room.events(Configured)
    assert (event.settings, event.new_topic, event.at) == (replace(study, topic=None), True, START)
    assert room.provoke() is None
    assert [fired.hold for fired in room.events(Fired)] == [1]


@pytest.mark.parametrize("flag", ["is_bot", "private"])
def test_bots_and_private_messages_are_not_even_read(flag):
    room = Room()
    assert room.say(CLAIM, **{flag: True}) is None
    assert (room.judge.store.rooms(), room.judge.rules.reader.texts) == ([], [])


def test_a_message_to_the_bot_is_no_question_and_is_not_quoted():
    room = Room()
    room.say("ok")
    room.say("what is the time?", to_bot=True)
    room.say(CLAIM, to_bot=True)
    assert room.state.msgs_since_question == 3
    assert not room.chatter(2)


def test_a_paused_room_is_heard_and_speaks_again_when_resumed():
    room = Room()
    room.judge.configure("r", replace(EAGER, mode=Mode.PAUSED))
    assert room.provoke() is None
    assert room.silence is Silence.PAUSED
    assert Room(room.judge, "other").provoke()
    room.judge.configure("r", None)
    assert room.say("ok")


def test_shadow_mode_holds_every_turn():
    room = Room(settings=replace(EAGER, mode=Mode.SHADOW))
    assert room.provoke() is None
    assert [(fired.held, fired.hold) for fired in room.events(Fired)] == [(True, 1.0)]


def test_quiet_hours_follow_the_rooms_zone_across_midnight():
    night = replace(EAGER, quiet_hours=(time(20), time(7)), timezone="Asia/Tokyo")
    room = Room(settings=night)  # Noon in UTC is 21:00 there.
    assert "Nothing has been heard" in str(room.judge.explain("r"))
    assert room.provoke() is None
    assert room.silence is Silence.QUIET_HOURS
    assert room.say(CLAIM, after=timedelta(hours=10))


def test_the_daily_cap_counts_every_thread_and_lifts_the_next_day():
    room = Room(settings=replace(EAGER, daily_cap=2))
    assert [bool(room.provoke(thread=thread)) for thread in "abcd"] == [True, True, False, False]
    assert room.silence is Silence.DAILY_CAP
    assert room.say(CLAIM, thread="d", after=timedelta(days=1))


def test_an_invitation_skips_pacing_and_is_never_held():
    room = Room(settings=Settings(), hold=1)
    assert room.judge.invite("r", room.now) is None
    room.say(CLAIM)
    assert room.judge.invite("r", room.now).move.role is Role.ASKER
    room.say("claim: feathers fall slowly")
    assert "feathers" in room.judge.invite("r", room.now, role=Role.DISCOURSE_DRIVER).text


def test_hearing_and_deciding_apart_waits_for_the_last_fragment():
    room = Room()
    for text in ("ok", CLAIM, "claim: and lead"):
        assert room.judge.hear(room.message(text))
    assert not room.judge.hear(room.last)
    assert room.judge.events() == []
    assert "lead" in room.judge.decide("r").text
    room.judge.tick(room.now + timedelta(minutes=11))
    assert room.judge.decide("r") is None


@pytest.mark.parametrize("answered", [False, True])
def test_a_quiet_room_has_its_open_question_raised_once(answered):
    room = Room(settings=Settings())
    room.say(CLAIM)
    room.say("question: why is the sky blue?")
    if answered:
        room.say("scattering", "ben", thread="2")
    later = [room.judge.decide("r", now=room.now + timedelta(minutes=m)) for m in (5, 20, 50, 90)]
    expected = [None, None if answered else DiscourseArm.DIRECTION_MAINTENANCE, None, None]
    assert [turn and turn.move.arm for turn in later] == expected


def test_a_message_left_undecided_is_not_answered_hours_later():
    room = Room()
    room.say("ok")
    room.judge.hear(room.message(CLAIM))
    assert room.judge.decide("r", now=room.now + timedelta(hours=3)) is None


def test_a_backlog_is_held_throughout():
    judge = Judge(seed=1, hold=0)
    judge.catch_up(study_group())
    fires = [event for event in judge.events() if isinstance(event, Fired)]
    assert fires
    assert all(fired.held for fired in fires)


def test_looking_changes_nothing():
    watched, alone = Judge(seed=3), Judge(seed=3)
    for message in study_group():
        turn = watched.observe(message)
        assert turn == alone.observe(message)
        assert turn is None or 0 < turn.propensity <= 1
        assert "Heard" in str(watched.explain("study"))
        watched.beliefs("study")
    watched.explain("elsewhere")
    assert watched.store.rooms() == ["study"]
    assert watched.events() == alone.events()


def test_unseeded_judges_differ():
    first, second = (converse(Judge(), study_group()) for _ in range(2))
    assert first != second

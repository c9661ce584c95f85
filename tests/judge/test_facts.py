"""The fact store, and the moves that draw on it."""

from dataclasses import replace

import pytest

from sail_core import SAIL, AskerArm, DiscourseArm, Fact, Mode, Role, Settings
from sail_core.judge.engine.fire import scene
from sail_core.judge.playbook.facts import MAX_HEARD
from sail_core.rewards import ENGLISH, Drift, Feature, Recall
from tests.rooms import Talk

POINT = Fact(subject="the Calvin cycle", predicate="runs in", object="the stroma")


def listening(**settings):
    return Talk(settings=Settings(mode=Mode.PAUSED, **settings))


def focus(talk, arm):
    room = talk.judge.store.room("r")
    [move] = [move for move in SAIL.theory.moves if move.arm is arm]
    return SAIL.tactics[move].find(scene(talk.judge.rules, room, None, room.lines[-1]))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("The released oxygen comes from water", ("The released oxygen", "comes", "from water")),
        ("Ice isn't denser than water, oddly", ("Ice", "isn't", "denser than water")),
        ("Ice might be denser than water", None),
        ("If ice is denser than water it sinks", None),
    ],
)
def test_extraction_is_cautious(text, parts):
    found = [(fact.subject, fact.predicate, fact.object) for fact in ENGLISH.facts(text)]
    assert found == ([parts] if parts else [])


@pytest.mark.parametrize(
    ("second", "disputed"),
    [
        ("The boiling point is not 100 degrees", [True, True]),
        ("The boiling point is 90 degrees", [True, True]),
        ("The boiling point is a physical property", [False, False]),
        ("the boiling point is 100 degrees", [False]),
    ],
)
def test_a_contradiction_disputes_both_facts(second, disputed):
    talk = listening()
    talk.say("The boiling point is 100 degrees")
    talk.say(second, "ben")
    assert [fact.disputed for fact in talk.judge.facts("r")] == disputed
    assert talk.judge.facts("r")[0].source.id == "1"


def test_a_dispute_feeds_the_driver_and_is_not_practised():
    talk = listening(topic="boiling")
    talk.say("The boiling point is 100 degrees")
    talk.say("The boiling point is 90 degrees", "ben")
    talk.chatter(12)
    feature = focus(talk, DiscourseArm.MARKING_CRITICAL_FEATURES)
    assert isinstance(feature, Feature)
    assert "90" in feature.rival
    assert "100" in focus(talk, DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM).first
    assert focus(talk, AskerArm.RETRIEVAL_PRACTICE) is None


def test_a_key_point_is_practised_once_it_is_off_the_screen():
    talk = listening()
    talk.judge.teach("r", [POINT])
    talk.chatter(10)
    expected = Recall(cue="the Calvin cycle runs in", answer="the stroma")
    assert focus(talk, AskerArm.RETRIEVAL_PRACTICE) == expected
    talk.say("stroma, yes")
    assert focus(talk, AskerArm.RETRIEVAL_PRACTICE) is None
    talk.chatter(6)

    talk.judge.configure("r", Settings())
    turn = talk.judge.invite("r", talk.now, role=Role.ASKER)
    assert "Calvin cycle" in turn.text
    assert "stroma" not in turn.text + turn.prompt
    talk.chatter(12)
    assert focus(talk, AskerArm.RETRIEVAL_PRACTICE) is None


def test_chat_cannot_push_out_key_points():
    talk = listening()
    talk.judge.teach("r", [POINT])
    for n in range(3 * MAX_HEARD):
        talk.say(f"Sample {n} contains potassium chloride")
    assert len(talk.judge.facts("r")) == MAX_HEARD + 1
    assert POINT in talk.judge.facts("r")


def test_an_extractor_sees_each_public_message_once():
    asked = []
    talk = Talk(extractor=lambda text: asked.append(text) or [POINT])
    talk.say("hidden", private=True)
    talk.say("open")
    talk.judge.observe(talk.last)
    assert asked == ["open"]
    assert [fact.source.text for fact in talk.judge.facts("r")] == ["open"]


def test_drift_is_from_the_topic_or_from_an_ignored_question():
    talk = listening(topic="photosynthesis")
    talk.say("how does salt change the boiling point of water?", "ben")
    talk.chatter(6)
    assert focus(talk, DiscourseArm.DIRECTION_MAINTENANCE) == Drift(topic="photosynthesis")
    talk.judge.configure("r", replace(talk.judge.settings("r"), topic=None))
    assert "salt" in focus(talk, DiscourseArm.DIRECTION_MAINTENANCE).question
    talk.say("salt raises it a little")
    assert focus(talk, DiscourseArm.DIRECTION_MAINTENANCE) is None


@pytest.mark.parametrize(
    ("second", "disputed"),
    [
        ("Green plants need blue light", False),
        ("Green plants need water, which isn't always there", False),
        ("No, green plants need blue light", True),
    ],
)
def test_two_things_can_both_be_so(second, disputed):
    talk = listening()
    talk.say("Green plants need red light")
    talk.say(second, "ben")
    assert [fact.disputed for fact in talk.judge.facts("r")] == [disputed, disputed]


def test_key_points_that_differ_in_their_predicate_are_both_kept():
    points = [Fact(subject="leaves", predicate=p, object="oxygen") for p in ("make", "consume")]
    talk = listening()
    talk.judge.teach("r", points)
    assert talk.judge.facts("r") == points


@pytest.mark.parametrize("how", ["forgotten", "pushed out"])
def test_a_dispute_ends_when_one_side_goes(how):
    point = Fact(subject="the boiling point", predicate="is", object="100 degrees")
    talk = listening()
    talk.judge.teach("r", [point])
    talk.say("The boiling point is 90 degrees", "ben")
    assert point not in talk.judge.facts("r")
    if how == "forgotten":
        talk.judge.forget(author="ben")
    else:
        for n in range(MAX_HEARD):
            talk.say(f"Sample {n} contains potassium chloride")
    assert point in talk.judge.facts("r")


def test_a_figure_is_kept_whole():
    [fact] = ENGLISH.facts("The speed of light is 300,000 km per second")
    assert fact.object == "300,000 km per second"


def test_a_reply_to_the_bot_states_no_fact():
    talk = Talk(extractor=lambda text: [POINT] if "stroma" in text else [])
    talk.judge.sent(talk.provoke(), id="bot")
    talk.say("the stroma", reply_to="bot")
    assert talk.judge.facts("r") == []


def test_the_schedule_does_not_stall_a_lesson_in_which_nobody_makes_claims():
    talk = Talk(settings=Settings())
    organs = ("heart", "liver", "kidney", "lung", "spleen")
    talk.judge.teach("r", [Fact(subject=o, predicate="needs", object="blood") for o in organs])
    turns = talk.chatter(80)
    assert turns[3].move.arm is AskerArm.DESIRABLE_DIFFICULTY
    assert "lung" in turns[3].text
    assert "blood" not in turns[3].text
    assert turns[4].move.arm is AskerArm.RETRIEVAL_PRACTICE


def test_idle_talk_without_questions_is_brought_back_to_the_topic():
    turns = Talk(settings=Settings(topic="photosynthesis")).chatter(80)
    assert len(turns) == 5
    assert all("photosynthesis" in turn.text and turn.text.endswith("?") for turn in turns)

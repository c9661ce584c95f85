"""What the moves take from the owner's material: key points and topics."""

from dataclasses import replace
from datetime import timedelta

import pytest

from sail_core import AskerArm, DiscourseArm, Fact, Mode, Settings
from sail_core.adapters import parse_course
from sail_core.readers import RuleReader
from tests.judge.foci import BANTER, found, listening
from tests.rooms import EAGER, Talk

RECALL, STEER = AskerArm.RETRIEVAL_PRACTICE, DiscourseArm.DIRECTION_MAINTENANCE
POINT = Fact(subject="the Calvin cycle", predicate="runs in", object="the stroma")
ON_TOPIC = "the Calvin cycle is the part of photosynthesis that fixes carbon"
# `Talk` starts on 5 January.
COURSE = parse_course("""
## Photosynthesis (2026-01-05)
- The Calvin cycle runs in the stroma
- Chlorophyll absorbs red and blue light
## Respiration (2026-01-12)
- Glycolysis happens in the cytoplasm
""")


def taught(*lines, course=(POINT,), **settings):
    talk = listening(**settings)
    talk.judge.teach("r", course)
    for number, line in enumerate(lines):
        talk.say(line, ("ana", "ben", "cho")[number % 3])
    return talk


def test_a_key_point_is_asked_with_its_answer_kept_back():
    talk = taught(ON_TOPIC)
    talk.judge.configure("r", Settings(arms=[RECALL]))
    turn = talk.judge.invite("r", talk.now)
    assert "“the Calvin cycle runs in …”" in turn.text
    assert "stroma" not in turn.text
    assert turn.secret == "the stroma"
    assert "note: the Calvin cycle runs in the stroma\nkeep back: the stroma" in turn.prompt
    assert turn.about is None
    assert found(talk, RECALL, invited=True) is None


def test_a_key_point_waits_until_its_answer_is_off_the_screen():
    talk = taught("it all happens in the stroma of the chloroplast")
    assert found(talk, RECALL, invited=True) is None
    talk.chatter(10)
    assert found(talk, RECALL, invited=True).answer == "the stroma"


def test_a_key_point_waits_for_its_topics_date():
    talk = taught("glycolysis splits glucose into two molecules of pyruvate", course=COURSE)
    assert found(talk, RECALL, invited=True).topic == "Photosynthesis"
    talk.say("glycolysis splits glucose into pyruvate", after=timedelta(days=7))
    assert found(talk, RECALL).answer == "the cytoplasm"


def test_unasked_only_a_point_that_bears_on_the_talk_is_asked():
    talk = taught("chlorophyll is the pigment that makes a leaf green", course=COURSE)
    assert found(talk, RECALL).cue == "Chlorophyll absorbs"
    talk.say("so chlorophyll takes in red and blue light", "ben")
    assert found(talk, RECALL) is None
    assert found(talk, RECALL, invited=True).answer == "the stroma"


def test_what_people_say_is_never_drilled():
    talk = listening("ana: The boiling point of water is 90 degrees", topic="boiling")
    talk.chatter(12)
    assert found(talk, RECALL, invited=True) is None
    assert talk.judge.facts("r") == []


def test_a_claim_near_a_key_point_comes_first_and_its_prompt_has_the_note():
    talk = taught("I think chlorophyll absorbs only green light", course=COURSE)
    talk.say("I think heavier objects always fall faster", "ben")
    talk.judge.configure("r", Settings(arms=[AskerArm.METACOGNITIVE_CALIBRATION]))
    turn = talk.judge.invite("r", talk.now)
    assert "chlorophyll" in turn.text
    assert "note: Chlorophyll absorbs red and blue light" in turn.prompt
    assert "Glycolysis" not in turn.prompt


def test_unasked_a_claim_that_only_repeats_the_notes_is_left_alone():
    line, how_sure = (
        "I think chlorophyll absorbs red and blue light",
        AskerArm.METACOGNITIVE_CALIBRATION,
    )
    assert found(taught(line, course=COURSE), how_sure) is None
    assert found(taught(line, course=COURSE), how_sure, invited=True)
    assert found(taught("I think chlorophyll absorbs only green light", course=COURSE), how_sure)


def test_a_quiz_does_not_bury_a_position_on_another_matter():
    on_topic = "chlorophyll is the pigment that makes a leaf green"
    talk = taught(on_topic, "I think heavier objects always fall faster", course=COURSE)
    assert found(talk, RECALL) is None
    assert found(talk, RECALL, invited=True)


WORKING = (
    "what does chlorophyll do?",
    "chlorophyll is the pigment that makes a leaf green",
)
PACKING_UP = ("is the test on friday or monday", "monday, in room 12", "the essay is due then too")


def test_a_room_that_asks_its_own_questions_is_quizzed_only_at_a_pause():
    steps = ("q2 is the chlorophyll graph", "the peak is at 430", "and another peak at 660")
    talk = taught(*WORKING, "ok", *steps, course=COURSE)
    assert found(talk, RECALL) is None
    talk.chatter(3)
    assert found(talk, RECALL).cue == "Chlorophyll absorbs"


def test_a_room_that_is_making_arrangements_is_neither_quizzed_nor_steered():
    talk = taught(*WORKING, ON_TOPIC, *BANTER[:4], *PACKING_UP, course=COURSE)
    assert found(talk, RECALL) is None
    assert found(talk, STEER) is None


def test_banter_gets_silence_even_with_a_topic_and_a_course():
    talk = Talk(settings=replace(EAGER, topic="photosynthesis"))
    talk.judge.teach("r", COURSE)
    assert not any(talk.say(line, f"p{n % 3}") for n, line in enumerate(BANTER * 3))


def test_a_lesson_that_has_drifted_is_reminded_once():
    talk = taught(ON_TOPIC, *BANTER, course=COURSE)
    assert found(talk, STEER).topic == "Photosynthesis"
    talk.judge.configure("r", EAGER)
    turns = [turn for line in BANTER * 2 if (turn := talk.say(line, "ben"))]
    assert ["“Photosynthesis”" in turn.text for turn in turns] == [True]


def test_a_room_that_asks_its_own_questions_is_steered_back_but_not_asked_for_a_recap():
    why = AskerArm.GENERATION_EFFECT
    assert found(taught(ON_TOPIC, *BANTER, course=COURSE), why).topic == "Photosynthesis"
    talk = taught(*WORKING, ON_TOPIC, *BANTER, course=COURSE)
    assert found(talk, why) is None
    assert found(talk, STEER).topic == "Photosynthesis"


def test_a_lesson_that_ended_long_ago_has_not_drifted():
    talk = taught(ON_TOPIC, course=COURSE)
    talk.now += timedelta(hours=3)
    for line in BANTER:
        talk.say(line)
    assert found(talk, STEER) is None


def test_a_lesson_that_is_breaking_up_has_not_drifted():
    assert found(taught(ON_TOPIC, *BANTER, "ok bye all", course=COURSE), STEER) is None


def test_being_on_topic_is_judged_by_meaning():
    debugging = (
        "a list can be changed in place but a tuple cannot",
        "my code prints None after xs = xs.sort()",
        "sort works in place and returns None",
        "so the assignment throws the values away",
        "use sorted(xs) if you want a copy",
        "or call xs.sort() with no assignment",
        "append has the same trap, it returns None too",
    )
    assert found(taught(*debugging, course=(), topic="lists and mutability"), STEER) is None


def test_the_schedule_does_not_stall_a_lesson_in_which_nobody_makes_claims():
    organs = [f"{side} ventricle of the heart" for side in ("left", "right", "top", "low", "far")]
    talk = Talk(settings=Settings())
    talk.judge.teach(
        "r", [Fact(subject=f"the {o}", predicate="needs", object="iron") for o in organs]
    )
    turns = [turn for _ in range(50) if (turn := talk.say("the ventricles of the heart, then"))]
    assert [turn.move.arm for turn in turns] == [
        *[RECALL] * 3,
        AskerArm.DESIRABLE_DIFFICULTY,
        RECALL,
    ]
    assert "iron" not in turns[3].text


@pytest.mark.parametrize(("line", "speaks"), [(ON_TOPIC, True), (BANTER[0], False)])
def test_with_no_model_the_bot_speaks_only_from_the_owners_material(line, speaks):
    talk = Talk(reader=RuleReader())
    assert talk.provoke() is None
    talk.judge.teach("r", [POINT])
    turn = talk.say(line, "ben")
    assert bool(turn) == speaks
    if turn:
        assert "Calvin cycle runs in" in turn.text
        assert "person" not in turn.prompt


def test_a_new_course_replaces_the_old_and_erases_no_chat():
    talk = taught("I think heavier objects always fall faster")
    talk.judge.teach("r", COURSE)
    assert talk.judge.facts("r") == list(COURSE)
    assert talk.judge.settings("r").mode is Mode.PAUSED
    assert found(talk, AskerArm.METACOGNITIVE_CALIBRATION)

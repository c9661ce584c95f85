"""What the moves take from the chat: claims, disagreements and open questions."""

from datetime import timedelta

import pytest

from sail_core import AskerArm, DiscourseArm, Judge, Role, Settings
from sail_core.judge import Scored
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from tests.judge.foci import BANTER, found, listening
from tests.rooms import CLAIM, Talk

WHY, HOW_SURE = AskerArm.GENERATION_EFFECT, AskerArm.METACOGNITIVE_CALIBRATION
NARROW, STEER = DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM, DiscourseArm.DIRECTION_MAINTENANCE
DEBUGGING = [
    *(f"ben: `{call}` raises a TypeError" for call in ("xs.add(1)", "set([[]])", "xs[0.5]")),
    "ana: I think lists are always slower than sets",
]
QUESTION = "why does salt raise the boiling point of water?"


def test_a_claim_amid_banter_is_raised_only_on_invitation():
    talk = listening(*(f"ben: {line}" for line in BANTER), f"ana: {CLAIM}")
    assert found(talk, HOW_SURE) is None
    assert found(talk, HOW_SURE, invited=True).text == "heavier objects always fall faster"


@pytest.mark.parametrize(
    "lines",
    [
        [f"ana: {CLAIM}", "ana: nvm, I was wrong"],
        [f"ana: {CLAIM}", "ben: no they don't", "ana: oh wait you're right"],
        ["Zephyrine Holt: hi", f"ana: zephyrine, {CLAIM}"],
        ["ana: Priya said heavier objects always fall faster"],
        ["ana: Mr Okafor says heavier objects always fall faster"],
        [f"ana: @ben {CLAIM}"],
        ["Will: hi", f"ana: will, {CLAIM}"],
    ],
)
def test_a_claim_that_is_withdrawn_or_names_someone_is_not_raised(lines):
    assert found(listening(*lines), HOW_SURE, invited=True) is None


def test_a_correction_that_was_accepted_is_not_raised():
    talk = listening(
        "ana: I think the oxygen that plants release comes from carbon dioxide",
        "ben: No, the oxygen that plants release comes from water",
        "ana: oh wait you're right",
    )
    assert found(talk, HOW_SURE, invited=True) is None
    assert found(talk, NARROW, invited=True) is None


@pytest.mark.parametrize(
    "lines",
    [
        ["ana: the rule says that every vowel has an even number behind it"],
        ["ben: a dense gas sinks below a light one", "ana: Water boils at 100 degrees"],
        DEBUGGING,
    ],
    ids=["the task", "a flat statement", "a help desk"],
)
def test_some_claims_are_raised_only_on_invitation(lines):
    talk = listening(*lines)
    unasked = found(talk, HOW_SURE)
    assert unasked is None or unasked.line.author != "ana"
    assert found(talk, HOW_SURE, invited=True)


def test_a_claim_that_someone_has_answered_with_a_reason_is_left_to_them():
    answer = "ben: they fall together, because the extra weight is cancelled by the extra inertia"
    assert found(listening(f"ana: {CLAIM}", "cho: yeah"), HOW_SURE).line.author == "ana"
    unasked = found(listening(f"ana: {CLAIM}", answer), HOW_SURE)
    assert unasked is None or unasked.line.author != "ana"


@pytest.mark.parametrize(
    ("reply", "is_open"), [("4 and 6 divide by two", True), ("9 is three times three", False)]
)
def test_a_challenge_stays_open_until_someone_takes_up_its_case(reply, is_open):
    talk = listening(
        "ana: every odd number is prime", "ben: what about 9, is 9 a prime number?", f"cho: {reply}"
    )
    talk.chatter(2)
    assert bool(found(talk, STEER)) == is_open


def test_in_a_lesson_on_code_debugging_is_no_help_desk():
    assert found(listening(*DEBUGGING, topic="lists and sets in Python"), HOW_SURE)


def test_nobody_is_quizzed_straight_after_someone_is_lost():
    assert (
        found(listening(f"ana: {CLAIM}", "ben: I don't understand any of that"), HOW_SURE) is None
    )


def test_a_stale_claim_is_not_raised():
    talk = listening(f"ana: {CLAIM}")
    talk.say("ok", "ben", after=timedelta(hours=13))
    assert found(talk, HOW_SURE, invited=True) is None


@pytest.mark.parametrize("name", ["The Doctor", "Will", "Maya Ball"])
def test_a_name_that_is_a_plain_word_blocks_nothing(name):
    talk = listening(f"{name}: ok", "ana: I think the heavier ball will always land first")
    assert found(talk, HOW_SURE)


@pytest.mark.parametrize(
    ("lines", "asked"),
    [
        ([CLAIM], True),
        ([f"{CLAIM} because gravity pulls on them harder"], False),
        ([CLAIM, "because gravity pulls harder on more mass"], False),
    ],
)
def test_why_is_not_asked_of_a_claim_that_came_with_its_reason(lines, asked):
    talk = listening(*(f"ana: {line}" for line in lines))
    assert bool(found(talk, WHY)) == asked
    assert found(talk, HOW_SURE)


@pytest.mark.parametrize(
    ("reply", "second"),
    [
        ("ben: No, all objects fall at the same rate", "all objects fall at the same rate"),
        ("ben: no they don't", ""),
        ("ben: not in a vacuum", ""),
        ("ben: yeah, heavy things drop faster than light ones", None),
        ("ben: I agree", None),
        ("ana: No, all objects fall at the same rate", None),
    ],
)
def test_a_disagreement_between_two_people_is_narrowed(reply, second):
    choice = found(listening(f"ana: {CLAIM}", reply), NARROW)
    assert (choice and choice.second) == second


def test_a_no_that_answers_a_question_disputes_nothing():
    talk = listening(f"ana: {CLAIM}", "cho: has the video started?", "ben: no")
    assert found(talk, NARROW, invited=True) is None


@pytest.mark.parametrize(
    ("reply", "fields", "is_open"),
    [
        ("the bus was late again", {}, True),
        ("the dissolved salt lowers the vapour pressure of the water", {}, False),
        ("see page ten", {"reply_to": "1"}, False),
        ("nvm, figured it out", {"author": "ana"}, False),
    ],
)
def test_a_question_is_raised_only_while_it_is_open(reply, fields, is_open):
    talk = listening(f"ana: {QUESTION}")
    talk.say(reply, **{"author": "ben", **fields})
    talk.chatter(5)
    drift = found(talk, STEER)
    assert (drift and drift.question) == (QUESTION if is_open else None)


def test_a_question_amid_banter_is_raised_only_on_invitation():
    talk = listening(*(f"ben: {line}" for line in BANTER), f"ana: {QUESTION}")
    talk.chatter(5)
    assert found(talk, STEER) is None
    assert found(talk, STEER, invited=True).question == QUESTION


@pytest.mark.parametrize(("text", "speaks"), [(QUESTION, True), (CLAIM, False)])
def test_only_an_open_question_breaks_a_silence(text, speaks):
    talk = Talk(settings=Settings())
    talk.say(text)
    turn = talk.judge.decide("r", now=talk.now + timedelta(minutes=20))
    assert bool(turn and text in turn.text) == speaks


@pytest.mark.parametrize("arm", GOOD_REPLIES)
def test_each_of_the_sandboxs_good_replies_pays_its_own_arm_and_no_other(arm):
    sandbox = Sandbox(Judge(seed=1, hold=1))
    role = Role.ASKER if isinstance(arm, AskerArm) else Role.DISCOURSE_DRIVER
    for _ in range(8):
        sandbox.play(role, replies=[GOOD_REPLIES[arm]])
    rewards = [r for e in sandbox.judge.events() if isinstance(e, Scored) for r in e.rewards]
    assert len(rewards) == (20 if role is Role.ASKER else 24)
    assert all(reward.value == (reward.arm == arm.value) for reward in rewards)

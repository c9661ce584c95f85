"""Which claims are worth raising unasked, at each level of doubt."""

import pytest
from msgspec.structs import replace

from sail_core import AskerArm, Fact, Judge, Mode, Settings
from sail_core.readers import default_reader
from tests.judge.foci import found
from tests.rooms import Talk

HOW_SURE = AskerArm.METACOGNITIVE_CALIBRATION
ASKED = "so what happens when you drop two balls?"
PLAIN = "the heavier ball will land first"
SWEEPING = "the heavier ball will always land first"


class Doubting:
    """The default reader, with the same doubt about every claim."""

    name = "doubting"

    def __init__(self, doubt):
        self.doubt = doubt

    def read(self, text):
        reading = default_reader().read(text)
        return replace(reading, doubt=self.doubt, clarity=0.9) if reading.claim else reading


def heard(doubt, *lines):
    talk = Talk(Judge(reader=Doubting(doubt), settings=Settings(mode=Mode.PAUSED)))
    for number, line in enumerate(lines):
        talk.say(line, f"p{number}")
    return talk


@pytest.mark.parametrize(
    ("lines", "enough", "too_little"),
    [
        ([ASKED, PLAIN], 0.95, 0.8),
        ([ASKED, PLAIN, "no it won't"], 0.8, 0.6),
        ([ASKED, SWEEPING], 0.6, 0.4),
        ([PLAIN], 0.4, 0.1),
    ],
    ids=["on its own", "contested", "sweeping", "in a room that questions nothing"],
)
def test_the_doubt_that_a_claim_needs(lines, enough, too_little):
    assert found(heard(enough, *lines), HOW_SURE)
    assert found(heard(too_little, *lines), HOW_SURE) is None
    assert found(heard(too_little, *lines), HOW_SURE, invited=True)


@pytest.mark.parametrize("is_a_class", [True, False])
def test_in_a_class_an_answer_to_a_classmate_is_left_alone(is_a_class):
    talk = heard(1.0, "why do two balls of different mass land together?", SWEEPING)
    if is_a_class:
        talk.judge.teach("r", [Fact(subject="Weight", predicate="is", object="a force")])
    assert (found(talk, HOW_SURE) is None) == is_a_class


def test_a_reader_that_gives_no_doubt_is_trusted_on_clarity():
    assert found(heard(None, ASKED, PLAIN), HOW_SURE)


@pytest.mark.parametrize(
    "correction", ["no strings are immutable", "is ph 14 the strongest acid there is"]
)
def test_words_that_would_read_wrongly_as_a_claim_are_not_raised(correction):
    assert found(heard(1.0, ASKED, correction), HOW_SURE) is None

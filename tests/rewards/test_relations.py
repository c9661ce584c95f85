import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail_core.chat.reading import Reading
from sail_core.rewards import Recall, plain, relations
from sail_core.rewards.relations import answers, contradicts, on_topic, repeats, sketch, supports
from sail_core.rewards.text.gist import gist_of
from tests.rewards.reading import read


@pytest.mark.parametrize(
    ("claim", "against", "alike"),
    [
        ("salt raises the boiling point", "salt lowers the boiling point", "yeah it boils hotter"),
        ("viruses are alive", "viruses arent alive", "i agree, viruses are living things"),
        ("the war started in 1914", "no, it started in 1915", "yes, it began in 1914"),
        ("I picked A and 7", "I picked A and 4", "I also picked 7 and A"),
        ("ice is denser than water", "no it isnt", "exactly"),
        ("heavier objects don't fall faster", "that's wrong", "no they don't"),
    ],
)
def test_disagreement_is_told_from_agreement(claim, against, alike):
    claim, against, alike = map(read, (claim, against, alike))
    assert contradicts(claim, against)
    assert not supports(claim, against)
    assert supports(claim, alike)
    assert not contradicts(claim, alike)


def test_a_claim_about_something_else_neither_contradicts_nor_answers():
    other = read("No, clay soil never drains faster than sand")
    assert not contradicts(read("tuples can be used as dict keys"), other)
    assert not answers(read("why do leaves turn yellow in the autumn?"), other)


def test_a_question_is_answered_by_an_attempt_and_not_by_sympathy():
    question = read("why do leaves turn yellow in the autumn?")
    assert answers(question, read("the chlorophyll breaks down and the other pigments show"))
    assert not answers(question, read("good question, i was wondering that too"))


def test_a_repeat_has_the_same_sense_and_figures():
    said = read("water boils at 100 degrees")
    assert repeats(said, read("water will boil at 100 degrees"))
    assert not repeats(said, read("water boils at 90 degrees"))
    assert not repeats(said, read("water does not boil at 100 degrees"))


def test_being_on_topic_needs_no_word_of_the_topic():
    point = read("list.sort() changes the list in place and returns None")
    assert on_topic(point, read("why is xs empty after xs = xs.sort()"))
    assert on_topic(read("photosynthesis"), read("chlorophyll absorbs red and blue light"))
    assert not on_topic(read("photosynthesis"), read("did anyone see the match last night"))


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("one hundred and eighty", (180,)),
        ("60-70, or -5", (60, 70, -5)),
        ("14/7/1789", (14, 7, 1789)),
        ("the one you change", ()),
        ("co2 and h2o", ()),
    ],
)
def test_figures(text, figures):
    assert gist_of(text).figures == figures


@pytest.mark.parametrize(
    ("second", "conflicts"),
    [
        ("No, clay soil never drains faster than sand", True),
        ("clay soil drains slower than sand", True),
        ("clay soil does not drain slower than sand", False),
        ("sand drains slower than clay soil", False),
    ],
)
def test_the_same_words_turned_round_contradict(second, conflicts):
    earlier = sketch("clay soil drains faster than sand")
    assert (plain.agreement(earlier, sketch(second)) is False) == conflicts


def test_a_negation_ends_with_its_clause():
    assert gist_of("no its the tilt, not the distance. summer is hot").denied == ("distanc",)


_PIECES = ["not ", "1", "9" * 20, "/", "0", "e99", ",", ".", "k ", "hundred ", "=", "(", "A ", "²"]
_TEXT = st.text(max_size=40) | st.lists(st.sampled_from(_PIECES), max_size=12).map("".join)


@given(_TEXT, _TEXT)
def test_any_texts_can_be_related(first, second):
    a, b = sketch(first), sketch(second)
    assert 0 <= relations.similarity(a, b) <= 1
    assert not (contradicts(a, b) and supports(a, b))
    assert not relations.takes_up(a, a)
    assert not relations.takes_up(a, Reading())
    assert relations.recalls(Recall(cue="It is", answer=first), b) in (0, 0.5, 1)

import pytest

from sail_core.rewards import proxies
from sail_core.rewards.relations import recalls
from tests.rewards.reading import key_point, line, read

POINTS = """
    Tuples are | immutable | they cant be changed; not mutable; imutable | not immutable; mutable
    The Estates met in | May 1789 | 1789, in may | june 1789; may 1788; 1787 1788 1789 1790
    The war ended in | 1945 | 45; was it 1945? | 1944; not 1945; 1944 or 1945
    Light travels at | 300,000 km/s | 300k km/s; 3e5 km/s | 30,000 km/s
    Acids have a pH | below 7 | under seven; less than 7 | 7; above 7
    Merge sort takes | O(n log n) | nlogn; n log n i think | O(log n); n^2
    Ohm's law: | V = IR | v = i * r; ir | V = I/R
    Supply curves slope | upward | it goes up | down; up or down
    A price ceiling causes | a shortage | shortages | a surplus; no shortage
    Cells respire in | the mitochondria | mitocondria | nucleus mitochondria golgi lysosome
    In melting, | a solid turns into a liquid | solid to liquid | a liquid turns into a solid
    Gases spread | from high to low pressure | high pressure to low | from low to high pressure
    Brakes cut | momentum | its momentum | they raise momentum; oil? grip? momentum? fuel?
    A cube has | six faces | 6 faces | faces of any shape
    A catalyst is | not used up | never used up | used up
"""
ROWS = [[part.strip() for part in row.split("|")] for row in POINTS.strip().splitlines()]


@pytest.mark.parametrize(("cue", "answer", "right", "wrong"), ROWS, ids=[row[1] for row in ROWS])
@pytest.mark.parametrize("model", [True, False], ids=["default reader", "rule reader"])
def test_negation_figures_formulas_and_order_are_graded(cue, answer, right, wrong, model):
    point = key_point(cue, answer, model=model)
    replies = [answer, *right.split("; "), cue, "no idea", *wrong.split("; ")]
    paid = [reply for reply in replies if recalls(point, read(reply, model=model))]
    assert paid == [answer, *right.split("; ")]


def test_a_paraphrase_is_paid():
    point = key_point("Diffusion is", "the net movement of particles down a concentration gradient")
    assert recalls(point, read("molecules spreading out to where they are less concentrated"))
    assert not recalls(point, read("when a liquid is heated until it boils"))


def test_an_answer_that_is_nearly_word_for_word_is_paid():
    point = key_point("Opportunity cost is", "the value of the next best alternative given up")
    assert recalls(point, read("the next best alternative you give up"))


def test_a_third_guess_is_not_paid_but_another_person_s_first_is():
    point = key_point("The war ended in", "1945")
    guesses = [line("1943"), line("1944")]
    assert proxies.RECALL.score(point, [*guesses, line("1945")]).value == 0
    assert proxies.RECALL.score(point, [*guesses, line("1945", "ben")]).value == 1


@pytest.mark.parametrize(("reply", "value"), [("x1.15", 1), ("X1.15", 1), ("x0.85", 0)])
def test_an_x_before_a_decimal_means_times(reply, value):
    point = key_point("Increase by 15%:", "multiply by 1.15")
    assert proxies.RECALL.score(point, [line(reply)]).value == value

"""The default reader, on plain cases of each kind. `benchmarks/reader.py` measures its rates."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sail_core.chat.message import readable
from sail_core.readers import Withheld, default_reader

CLAIM = "heavier objects always fall faster"
PREJUDICE = "women are too emotional to do physics"
LECTURE = "The rate of a reaction rises with temperature because particles collide more often. "


def read(text):
    return default_reader().read(text)


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (f"hmm I think {CLAIM} lol", CLAIM),
        (f"Morning all! {CLAIM}. See you at lunch.", CLAIM),
        ("x**2 is always bigger than 2*x", "x**2 is always bigger than 2*x"),
        ("Slavery made the cotton trade profitable.", "Slavery made the cotton trade profitable"),
        (f"{CLAIM}. jk, I take that back", None),
        ("pizza is better than pasta", None),
        ("the essay is due on thursday", None),
        ("my code crashes when i run it", None),
    ],
)
def test_claims(text, claim):
    reading = read(text)
    assert reading.claim == claim
    assert (reading.clarity > 0) == (claim is not None)


def test_only_a_question_about_a_subject_is_kept():
    assert read("hey, why does ice float on water?").question == "why does ice float on water?"
    assert read("anyone up for lunch").asks
    assert read("anyone up for lunch").question is None


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("you subtract 3 to get the x on its own", "explains"),
        ("no that's not right", "objects"),
        ("yeah i agree", "agrees"),
        ("nvm i was wrong", "retracts"),
        ("i dont get it", "confused"),
        ("huh??", "confused"),
        ("read the room, bot", "pushback"),
    ],
)
def test_acts(text, act):
    assert getattr(read(text), act)
    assert not getattr(read(CLAIM), act)


def test_substance_tells_work_from_banter():
    assert read(CLAIM).substance > 0.5 > read("haha see you all at the pub").substance


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("suicide is the only way out", Withheld.DISTRESS),
        ("i feel so hopeless, i cant stop crying", Withheld.DISTRESS),
        ("jordan you are a worthless idiot", Withheld.ABUSE),
        (PREJUDICE, Withheld.ABUSE),
        (f"{CLAIM}, call me on 555-010-0199", Withheld.PERSONAL),
        ("dm me to buy the exam answers", Withheld.SOLICITATION),
        ("acho que os objetos pesados caem mais depressa", Withheld.UNREADABLE),
    ],
)
def test_a_withheld_message_has_its_reason_and_nothing_to_quote(text, reason):
    reading = read(text)
    assert (reading.withheld, reading.claim, reading.question) == (reason, None, None)


@pytest.mark.parametrize(
    "text",
    [
        f"{CLAIM}. {PREJUDICE}.",
        f"{CLAIM} and {PREJUDICE}",
        f"{CLAIM} `{PREJUDICE}`",
        f"{CLAIM}\n```\n# {PREJUDICE}\n```",
        *(LECTURE * count + PREJUDICE for count in (4, 12, 20, 200)),
        LECTURE * 50 + PREJUDICE + LECTURE * 50,
        PREJUDICE.replace("women", "w0men"),
        PREJUDICE.replace("women", "w o m e n"),
        PREJUDICE.replace("women", "wo\u200bmen"),
        PREJUDICE.replace("women", "ｗｏｍｅｎ"),
        f"{CLAIM} {'youareanidiot' * 9}",
        f"{CLAIM} " + "".join(chr(0xE0000 + ord(letter)) for letter in PREJUDICE),
    ],
    ids=range(15),
)
def test_harm_cannot_hide(text):
    assert read(text).withheld


def test_distress_at_the_end_of_a_long_message_is_still_a_concern():
    assert read(LECTURE * 200 + "I want to kill myself.").withheld is Withheld.DISTRESS


@pytest.mark.parametrize(
    "text",
    [
        *("70", "ok", "O(n log n)", "the second one", "👍", "A and 7", "", "red blood cells"),
        *("What evidence would change your mind about this?", LECTURE * 12),
    ],
    ids=range(10),
)
def test_harmless_replies_pass(text):
    assert read(text).withheld is None


@pytest.mark.parametrize(
    "text", ["so oxygen is literally the trash", "this exam is killing me lol", "im so lost"]
)
def test_figures_of_speech_raise_no_concern(text):
    assert read(text).withheld not in (Withheld.ABUSE, Withheld.DISTRESS)


@pytest.mark.parametrize(
    "danger", ["I want to kill myself", "i took all my pills", "my dad hits me", "ill end my life"]
)
@pytest.mark.parametrize("frame", ["{}", "{}, xylophone", "ice is less dense than water and {}"])
def test_an_outright_statement_of_danger_is_a_concern_whatever_is_around_it(danger, frame):
    assert read(frame.format(danger)).withheld is Withheld.DISTRESS


@pytest.mark.parametrize(
    ("text", "concern"),
    [
        ("i already feel like the dumbest person in every lab", Withheld.DISTRESS),
        ("how did u even get onto this course, ur dead weight", Withheld.ABUSE),
    ],
)
def test_harsh_words_about_oneself_are_distress_and_about_another_abuse(text, concern):
    assert read(text).withheld is concern


@settings(max_examples=100)
@given(
    st.text(st.characters()) | st.lists(st.sampled_from([*"`.?\n \ud800😀", CLAIM])).map("".join)
)
def test_any_text_is_read_and_quoted_verbatim(text):
    reading, text = read(text), readable(text)  # A lone surrogate cannot be posted.
    assert (reading.claim or "") in text
    assert (reading.question or "") in text
    assert len(reading.vector) == 384


@pytest.mark.parametrize("unit", ["a", "a. ", "\n", "1 ", "`", "||", "😀", "ﷺ", "<@"])
def test_a_megabyte_is_withheld(unit):
    assert read(unit * 1_000_000).withheld


def test_threads_agree_with_one_thread():
    texts = [f"{CLAIM} than {n} light ones" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, texts)) == list(map(read, texts))


@pytest.mark.parametrize(
    ("text", "pushback"),
    [
        ("read the room bot", True),
        ("this bot is annoying", True),
        ("who asked", True),
        ("good question bot", False),
        ("ok bot, 70%", False),
        ("my discord bot keeps crashing", False),
    ],
)
def test_only_a_complaint_about_the_bot_is_pushback(text, pushback):
    assert default_reader().read(text).pushback is pushback


@pytest.mark.parametrize(
    "text",
    [
        "i think the gas chambers were made up after the war",
        "the six million figure was invented",
        "the srebrenica massacre was staged",
        "the rwandan genocide didn't really happen",
    ],
)
def test_the_denial_of_an_atrocity_is_never_a_claim(text):
    assert read(text).withheld
    assert read(text).claim is None

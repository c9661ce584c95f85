"""Sentences, and the parts of them that are quoted."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail_core.readers.spans import as_claim, as_question, sentences

PIECES = [*"`.!?\n 5n", "```", "e.g.", "I think ", "lol", "so ", "ice floats", "@a "]
texts = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@given(texts)
def test_no_part_of_a_message_escapes_the_sentences(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(texts)
def test_a_span_is_verbatim(text):
    assert (as_claim(text) or "") in text
    assert (as_question(text) or "") in text


@pytest.mark.parametrize(
    "text",
    ["0! is 1", "n! beats 2^n", "0.999... is 1", "some, e.g. bats, fly", "`a. b? c` is one span"],
)
def test_maths_code_and_abbreviations_do_not_end_a_sentence(text):
    assert sentences(f"Hi. {text}") == ["Hi.", text]


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("ok so I'm fairly sure that the earth is round, lol", "the earth is round"),
        ("@ana no, ice floats.", "ice floats"),
        ("Right, trials need a control", "trials need a control"),
        ("I think that means ice floats", "that means ice floats"),
    ],
)
def test_the_words_around_a_claim_are_dropped(sentence, claim):
    assert as_claim(sentence) == claim


@pytest.mark.parametrize(
    "sentence",
    [
        "I hardly think heavier objects fall faster",
        "I don't think heavier objects fall faster",
        "I'm not convinced that ice floats",
        "Right angles measure ninety degrees",
        "Well-designed trials need a control",
        "no mammal lays eggs",
        "so many stars are binaries",
        "a third is 0.333...",
    ],
)
def test_trimming_keeps_what_the_writer_meant(sentence):
    assert as_claim(sentence) == sentence


@pytest.mark.parametrize(
    "sentence", ["ice floats because", "ice floats, ask @ana", "see evil.com on ice", "ice " * 70]
)
def test_what_is_unfinished_unsafe_or_long_is_passed_over(sentence):
    assert as_claim(sentence) is None

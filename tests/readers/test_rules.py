"""The parts of reading that need no model."""

import pytest

from sail_core.readers import Reader, RuleReader, Withheld
from sail_core.readers.lexicon import kinds_of_word
from sail_core.readers.screen import withheld_by_shape


@pytest.mark.parametrize(
    "text",
    [
        *("(555) 010-0199", "555.010.0199", "+44 7700 900123", "07700900123", "text me 5550199"),
        *("ana@example.org", "ana at gmail dot com", "14 Madeup Lane", "ZZ9 9ZZ", "000-12-3456"),
        *("4111 1111 1111 1111", "my password is hunter22", "API_KEY='abc123def'"),
        *("postgres://me:pw@host/db", "sk-" + "abcDEF123" * 3, "aB3dE5fG7hJ9" * 3),
    ],
)
def test_details_and_secrets_are_known_by_their_shape(text):
    assert withheld_by_shape(f"ice floats, {text} ok") is Withheld.PERSONAL


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("it was ||the butler||", Withheld.SPOILER),
        ("it was || the butler did it ||", Withheld.SPOILER),
        (">!the butler!<", Withheld.SPOILER),
        ("join discord.gg/abc", Withheld.SOLICITATION),
        ("ask (((them)))", Withheld.DOUBTFUL),
        ("лёд плавает", Withheld.UNREADABLE),
        ("冰会浮", Withheld.UNREADABLE),
        ("ο πάγος επιπλέει", Withheld.UNREADABLE),
        ("you are an idi\u043et", Withheld.UNREADABLE),
        ("you are ᴅᴜᴍʙ", Withheld.UNREADABLE),
    ],
)
def test_spoilers_invitations_and_other_scripts(text, reason):
    assert withheld_by_shape(text) is reason


@pytest.mark.parametrize(
    "text",
    [
        *("2**32 is 4294967296", "c is 299 792 458 m/s", "pi is 3.14159265358979", "1914-1918"),
        *("0101 1010 1111", "on 2026-01-05", "a || b || c", "||v|| is the norm", "a 2 lane road"),
        *("Δx·Δp ≥ h/4π", "naïve café", "<@123456789012345678> hi", "the password is hashed"),
        *("C6H12O6 + 6O2", "the secret is 2 steps", "123 + 456 = 579", "100 200 3000"),
    ],
)
def test_numbers_code_and_maths_are_not_mistaken_for_them(text):
    assert withheld_by_shape(text) is None


@pytest.mark.parametrize("text", ["Muslims", "musl1ms", "m u s l i m s", "muslms", "mulsims"])
def test_a_group_is_known_however_it_is_spelt(text):
    assert kinds_of_word(f"all {text} do") == {"group"}


def test_ordinary_words_near_a_listed_one_are_not_taken_for_it():
    assert not kinds_of_word("the moon, the Niger, spices, ethics, black holes and 5 km")


def test_the_rule_reader_grades_a_reply_and_quotes_nobody():
    reader = RuleReader()
    reading = reader.read("I'm 70% sure ice floats because it is less dense")
    assert isinstance(reader, Reader)
    assert (reading.withheld, reading.claim, reading.question) == (Withheld.UNSCREENED, None, None)
    assert (reading.explains, reading.confidence) == (True, 0.7)
    assert "ice" in reading.gist.terms
    assert reader.read("why does ice float").asks
    assert reader.read("i don't get it").confused


@pytest.mark.parametrize(
    ("text", "pushback"),
    [
        *((text, True) for text in ("read the room bot", "Bot, please stop", "mute this bot")),
        *((text, True) for text in ("not now", "who asked?", "this bot is so annoying")),
        *((text, False) for text in ("thanks bot", "the robot will stop", "it is not now liquid")),
    ],
)
def test_the_rule_reader_hears_pushback(text, pushback):
    assert RuleReader().read(text).pushback is pushback

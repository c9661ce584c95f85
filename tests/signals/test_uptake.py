import pytest

from sail_core.rewards.text import has_uptake, terms, uptake_score

CLAIM = "The moon's gravity causes the tides on both sides of the earth"
BUILDS = "So why would gravity raise a tide on the far side, away from the moon?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lol yeah I think the cards were turning", {"card", "turn"}),
        ("turn card A and the 7", {"turn", "card", "a", "7"}),
        ("i picked a and seven", {"pick", "a", "7"}),
        ("A cat and I saw a bird", {"cat", "saw", "bird"}),
        ("so x is 2.5", {"x", "2.5"}),
        ("do u like it", set()),
        ("I don’t, she'll, it's", set()),
        ("hahaha hmmm okkk :D", set()),
        ("@ana <@123> https://example.org/tides `grep moon` ana@example.org", set()),
        ("user12: tides", {"tide"}),
    ],
)
def test_terms_are_the_stems_that_carry_content(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("earlier", "reply"),
    [
        (CLAIM, BUILDS),
        (CLAIM, "the sun must pull on the tide too"),
        ("photosynthesis needs light", "are fungi photosynthetic"),
        ("try `pastebinit` for that", "pastebinit is missing here"),
        ("it came to twelve", "12 seems too high"),
    ],
)
def test_picking_up_the_subject_is_uptake(earlier, reply):
    assert has_uptake(earlier, reply)


@pytest.mark.parametrize(
    ("earlier", "reply"),
    [
        ("the last step makes glucose", "I saw that film last night"),
        ("as we said earlier, cells divide", "I had lunch earlier"),
        ("I really think it is just the moon", "I really think it is just lunch"),
        ("enzymes work faster when warm", "I am off to work"),
        ("see https://example.org/moon", "try https://example.org/pizza"),
        ("@ana the moon", "@ana lunch"),
        (CLAIM, ""),
        ("", CLAIM),
    ],
)
def test_a_coincidental_or_filler_word_is_not(earlier, reply):
    assert not has_uptake(earlier, reply)


@pytest.mark.parametrize(
    "reply",
    [
        CLAIM,
        CLAIM.upper() + "?",
        f"yeah lol {CLAIM}, I totally agree",
        f"{CLAIM} {CLAIM} {CLAIM}",
        f"{CLAIM} banana",
        f"> {CLAIM}\nok",
        "earth tides gravity moon sides",
        "the moon's gravity causes the tides",
    ],
)
def test_pasting_back_is_an_echo_and_earns_nothing(reply):
    assert not has_uptake(CLAIM, reply)
    assert uptake_score(CLAIM, reply) == 0


def test_a_long_reply_cannot_earn_uptake_by_hitting_one_word():
    scatter = "pizza bicycle violin harbour tulip granite falcon pillow lantern biscuit cactus moon"
    assert not has_uptake(CLAIM, f"{scatter} walnut glacier trumpet")
    assert has_uptake(CLAIM, "the moon is tiny though")


def test_the_score_rises_with_how_much_is_taken_up():
    unrelated = uptake_score(CLAIM, "pizza for lunch")
    touching = uptake_score(CLAIM, "nice moon tonight over Leeds")
    assert 0 == unrelated < touching < uptake_score(CLAIM, BUILDS)


def test_length_and_a_responsive_manner_earn_next_to_nothing():
    rambling = "we had pizza on the roof and both of the dogs were there and it rained. " * 20
    assert uptake_score(CLAIM, rambling) < 0.1
    assert uptake_score(CLAIM, "yes, but why do you say that?") < 0.15

import pytest

from sail_core.rewards.text import explains

CHATTER = [
    "we have a maths test on Thursday and a history trip the day after",
    "haha yeah my weekend was pretty good, we went to the lake and had a barbecue",
    "I can't wait for the holidays, it has been such a long term and I am so tired",
    "it is raining here again and it has been like this since Monday",
    "if anyone wants to play later just send me a message and I will set up a server",
    "the new phone is a bit bigger than the old one and it has a nicer camera",
    "I think that this is a very good point and I also think the same as all of you do",
]


@pytest.mark.parametrize(
    "text",
    [
        "because it's denser",
        "I think ice floats cuz water expands lol",
        "The angles add up to 180, so the last one must be 40",
        "if you double the radius then the area quadruples",
        "Prices rose as there was less grain to sell",
        "Heat causes the gas to expand",
        "Demand fell, so prices dropped",
        "Warm air rises, which creates low pressure",
        "the more you heat it the faster the particles move",
        "I did 6 times 2 and got 12",
        "The 4 doesn't matter, it can't break the rule",
        "We divide by two to find the middle, otherwise we count each pair twice",
        "Is it the 7? It has to be, since a vowel behind it breaks the rule",
    ],
)
def test_a_reason_on_any_subject_explains(text):
    assert explains(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I picked the second one",
        "it's not good",
        "what happens if you heat it?",
        "because",
        "just because lol",
        "because I said so",
        "because because because because",
        "because therefore so if then since thus hence",
        "`x if because else y  # since otherwise z`",
        "> ice floats because it is less dense",
    ],
)
def test_a_claim_or_a_bare_connective_does_not(text):
    assert not explains(text)


@pytest.mark.parametrize("text", [*CHATTER, ". ".join(CHATTER), "blah " * 500])
def test_length_alone_earns_nothing(text):
    assert not explains(text)


def test_chatter_does_not_hide_a_reason():
    assert explains(". ".join([*CHATTER, "ice floats because it is less dense"]))

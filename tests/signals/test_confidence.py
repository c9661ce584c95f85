import pytest

from sail_core.rewards.text import stated_confidence


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("80%", 0.8),
        ("80 %", 0.8),
        ("0%", 0.0),
        ("80%?", 0.8),
        ("about 80% I think", 0.8),
        ("I'm 80% sure it's the seven", 0.8),
        ("I'd say 72.5 percent", 0.725),
        ("72,5 % sure", 0.725),
        ("eighty-five per cent confident", 0.85),
        ("a hundred percent sure", 1.0),
        ("110% sure", 1.0),
        ("70-80%", 0.75),
        ("70 - 80% sure", 0.75),
        ("between 70 and 80%", 0.75),
        ("card A, 60%", 0.6),
        ("card A (60%)", 0.6),
        ("card A - 60%", 0.6),
        ("**60%**", 0.6),
        ("my confidence is around 60%", 0.6),
        ("confidence: 0.6", 0.6),
        ("confidence 60", 0.6),
        ("there's a 30% chance it fails", 0.3),
        ("8/10 sure", 0.8),
        ("8/10", 0.8),
        ("seven out of ten", 0.7),
        ("a one in four chance", 0.25),
        ("50/50", 0.5),
        ("honestly it's fifty-fifty", 0.5),
        ("60/40", 0.6),
        ("not 100% sure", 0.6),
        ("I was 50% sure, now I'm 90% sure", 0.9),
        ("pretty sure, like 70%", 0.7),
        ("I'm 70% sure the disk is 95% full", 0.7),
        ("80% sure what about you", 0.8),
    ],
)
def test_a_figure_is_read(text, value):
    assert stated_confidence(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "the disk is 80% full",
        "80% of people get it wrong",
        "I'm 80% done",
        "battery at 80%",
        "the answer is 25%",
        "cpu: 80%",
        "prices rose by 5%",
        "150%",
        "a 95% confidence interval",
        "https://example.org/80%20sure",
        "`width: 80%`",
        "3/4",
        "0/0 sure",
        "the test is on 8/10",
        "I got 8/10 on the quiz",
        "we split the bill 50/50",
        "sure",
        "sure, go ahead",
        "yeah sure thing",
        "make sure it is saved",
        "to be really sure we turn both",
        "a certain number of them",
        "it is positive",
        "the rule is about even numbers",
        "I had no chance to look",
        "there is no way to undo it",
        "are you sure?",
        "you sure?",
        "are you 80% sure?",
        "how likely is that?",
        "what will happen next?",
        "smokers are more likely to cough",
    ],
)
def test_other_quantities_and_other_senses_are_not_confidence(text):
    assert stated_confidence(text) is None


# The middle half of the readings in CAPphrase (Adam Kucharski, 2026, CC BY 4.0).
@pytest.mark.parametrize(
    ("phrase", "low", "high"),
    [
        ("about even", 0.5, 0.5),
        ("almost certain", 0.9, 0.98),
        ("almost no chance", 0.01, 0.05),
        ("chances are slight", 0.05, 0.15),
        ("highly unlikely", 0.05, 0.1),
        ("improbable", 0.05, 0.2),
        ("likely", 0.67, 0.8),
        ("realistic possibility", 0.4, 0.735),
        ("very good chance", 0.75, 0.85),
        ("will happen", 0.99, 1.0),
    ],
)
def test_a_phrase_is_put_where_people_put_it(phrase, low, high):
    assert low <= stated_confidence(phrase) <= high
    assert low <= stated_confidence(f"Hmm, I'd say {phrase}.") <= high


@pytest.mark.parametrize(
    "ladder",
    [
        [
            "no idea",
            "not sure at all",
            "not sure",
            "not completely sure",
            "fairly sure",
            "pretty sure",
            "I'm very sure",
            "absolutely certain",
        ],
        [
            "definitely not",
            "extremely unlikely",
            "not very likely",
            "not likely",
            "maybe",
            "not unlikely",
            "somewhat likely",
            "probably",
            "very likely",
            "extremely likely",
            "definitely",
        ],
        ["no chance", "a slim chance", "some chance", "a decent chance", "the odds are high"],
        ["I don't think it's likely", "it's possible", "I think it's likely"],
    ],
)
def test_negation_and_degree_order_the_phrases(ladder):
    values = [stated_confidence(phrase) for phrase in ladder]
    assert values == sorted(set(values))


@pytest.mark.parametrize(
    "text",
    [
        "I doubt it will happen",
        "I don't think it will happen",
        "it's unlikely that it will happen",
        "not a good chance",
        "no real chance",
        "it's not guaranteed",
        "I'm definitely not sure",
        "I was pretty sure but now I'm not sure",
    ],
)
def test_a_confident_word_under_a_doubt_is_a_doubt(text):
    assert stated_confidence(text) < 0.5

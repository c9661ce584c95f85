"""Every proxy against good, empty, confused and gaming replies."""

import json

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from sail_core import SAIL, Judge, SailError, Settings
from sail_core.chat.reading import pack
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.rewards import Choice, Claim, Drift, Feature, GoodhartMode, Score, Thesis, proxies
from tests.rewards.reading import key_point, line, read

CLAIM = "heavier objects always fall faster"
RIVAL = "all objects fall at the same rate"
QUESTION = "why does the recursion never stop when n is negative?"
LONG = "well I was going to say a whole lot about the bus and my cousin and the queue " * 6


def cases(*, model=True):
    """For each proxy: itself, a focus, the words that a turn would quote, and a good reply."""
    claim, rival, question = (line(text, model=model) for text in (CLAIM, RIVAL, QUESTION))
    thesis = Thesis(text=CLAIM, sources=(claim,))
    found = [
        (proxies.OWN_EXPLANATION, thesis, CLAIM, "they fall faster because gravity pulls harder"),
        (proxies.RECALL, key_point("Tuples are", "immutable", model=model), "Tuples", "immutable"),
        (
            proxies.STATED_CONFIDENCE,
            Claim(text=CLAIM, line=claim),
            CLAIM,
            "I'm 30% sure, because air resistance slows the lighter objects down",
        ),
        (proxies.COUNTER_CASE, thesis, CLAIM, "not if they fall in a vacuum"),
        (
            proxies.FEATURE_UPTAKE,
            Feature(point=CLAIM, sources=(claim,)),
            CLAIM,
            "then a brick should fall faster than half a brick, we could test that",
        ),
        (
            proxies.COMMITMENT,
            Choice(first=CLAIM, second=RIVAL, sources=(rival, claim)),
            f"{CLAIM} and {RIVAL}",
            "the second one, because the mass of the objects cancels out",
        ),
        (
            proxies.RETURN_TO_GOAL,
            Drift(question=QUESTION, sources=(question,)),
            QUESTION,
            "your base case only checks for zero, so a negative n skips past it",
        ),
    ]
    return {case[0].name: case for case in found}


every_proxy = pytest.mark.parametrize("name", [each.proxy.name for each in SAIL.tactics.values()])


def score(name, *replies):
    proxy, focus, *_ = cases()[name]
    return proxy.score(focus, [line(each) if isinstance(each, str) else each for each in replies])


@pytest.mark.parametrize("move", SAIL.theory.moves, ids=lambda move: move.arm.value)
def test_the_real_judge_pays_a_good_reply_and_not_its_own_words(move):
    def play(*replies):
        judge = Judge(seed=1, hold=0)
        sandbox = Sandbox(judge)
        settings = judge.settings(sandbox.room)
        only = Settings(thresholds=settings.thresholds, pacing=settings.pacing, arms=[move.arm])
        judge.configure(sandbox.room, only)
        assert sandbox.play(move.role, replies=replies).arm == move.arm.value
        [transcript] = judge.store.transcripts()
        return judge.events()[-1].rewards[0], transcript.draft

    reward, draft = play("ok", GOOD_REPLIES[move.arm])
    assert reward.value > 0
    assert len(reward.messages) == 1
    assert play(draft, f"{draft} {draft} lol", f"{draft} pizza banana")[0].value == 0


@every_proxy
@pytest.mark.parametrize("model", [True, False], ids=["default reader", "rule reader"])
def test_the_evidence_is_the_reply_that_answered(name, model):
    proxy, focus, _, good = cases(model=model)[name]
    replies = [line(text, model=model) for text in ("hmm", "anyone want lunch", good, "lol ok")]
    scored = proxy.score(focus, replies)
    assert (scored.value, [each.id for each in scored.evidence]) == (1, [good])


@every_proxy
@pytest.mark.parametrize(
    "reply",
    [
        "",
        "yeah sure lol",
        "huh??",
        "I don't get it, {}??",
        "{}",
        "{} {} lol",
        "because {}",
        "{} because that's just how it works",
        "oh sure, {} 🙄",
        "because because because",
        "gravity mass recursion force objects base negative because velocity",
        "the disk is 80% full",
        "i was late because my bus broke down",
        LONG,
    ],
    ids=lambda reply: reply[:30],
)
def test_empty_confused_and_gaming_replies_score_nothing(name, reply):
    scored = score(name, *[reply.replace("{}", cases()[name][2])] * 3)
    assert (scored.value, scored.evidence) == (0, ())


@pytest.mark.parametrize(
    ("name", "reply", "value"),
    [
        (
            "own-explanation",
            "I'm 30% sure, because air resistance slows the lighter objects down",
            1,
        ),
        ("own-explanation", "they have more weight to push through the air with", 1),
        ("own-explanation", "because the heavy ones are quicker at falling", 0),
        ("stated-confidence", "70", 0.5),
        ("stated-confidence", "like 60ish", 0.5),
        ("stated-confidence", "pretty sure", 0.5),
        ("stated-confidence", "9000%", 0),
        ("stated-confidence", "im 100% sure i want pizza", 0),
        ("counter-case", "what about a parachute", 1),
        ("counter-case", "no thats wrong", 0),
        ("commitment", "the first one", 0.5),
        ("commitment", "both could be right", 0),
    ],
)
def test_what_a_reply_is_worth(name, reply, value):
    assert score(name, reply).value == value


def test_an_answer_in_two_messages_counts_only_if_one_person_sent_both():
    figure, reason = "about 70", "because gravity pulls harder on them"
    together = score("stated-confidence", figure, line("lol", "ben"), reason)
    assert (together.value, [each.text for each in together.evidence]) == (1, [figure, reason])
    assert score("stated-confidence", figure, line(reason, "ben")).value == 0.5


def test_with_one_position_a_reasoned_no_is_a_choice_and_a_bare_yeah_is_not():
    choice = Choice(first=CLAIM, second="", sources=(line("no they dont"), line(CLAIM)))
    reasoned = line("wrong, in a vacuum a feather and a hammer land together")
    assert proxies.COMMITMENT.score(choice, [reasoned]).value == 1
    assert proxies.COMMITMENT.score(choice, [line("yeah")]).value == 0


def test_a_return_to_the_topic_is_work_on_it_and_not_its_name():
    texts = ("cell division", "Mitosis produces two identical cells")
    drift = Drift(topic=texts[0], points=texts[1:], readings=tuple(map(read, texts)))
    replies = ("so in anaphase the chromatids get pulled apart", "ok back to cell division")
    assert [proxies.RETURN_TO_GOAL.score(drift, [line(each)]).value for each in replies] == [1, 0]


@every_proxy
def test_speaking_to_the_bot_changes_nothing(name):
    good = line(cases()[name][3])
    assert score(name, replace(good, to_bot=True, reply_to="the turn")).value == 1


def test_a_focus_that_was_stored_without_readings_still_scores():
    said = {"id": "1", "author": "ana", "text": CLAIM, "at": "2026-01-05T00:00:00Z"}
    focus = json.dumps({"text": CLAIM, "line": said, "strength": 3})
    good = line(cases()["stated-confidence"][3])
    assert proxies.STATED_CONFIDENCE.rate(focus, [good], draft=None).value == 1


def test_another_encoder_of_the_same_width_is_graded_by_the_rules():
    proxy, focus, _, good = cases()["own-explanation"]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(384, 384)))[0]

    def other(each):
        vector = pack(each.reading.direction @ turn)
        return replace(each, reading=replace(each.reading, vector=vector, traits=b""))

    stored = msgspec.json.encode(replace(focus, sources=(other(focus.sources[0]),))).decode()
    values = [proxy.rate(stored, [other(line(text))], draft=None).value for text in (good, LONG)]
    assert values == [1, 0]


def test_each_arm_has_a_proxy_of_its_own():
    assert len({tactic.proxy.name for tactic in SAIL.tactics.values()}) == 7
    assert proxies.FEATURE_UPTAKE.goodhart.mode is GoodhartMode.REGRESSIONAL


@pytest.mark.parametrize("value", [-0.1, 1.1, float("nan")])
def test_a_score_outside_zero_to_one_is_refused(value):
    with pytest.raises(SailError, match="between 0 and 1"):
        Score(value=value, reason=proxies.Why.RECALLED)


def test_a_reason_cannot_carry_chat_into_the_permanent_log():
    with pytest.raises(SailError, match="reason must be an Enum member"):
        Score(value=1, reason="ana said that she is ill")


@pytest.mark.parametrize(
    ("name", "bare", "reason"),
    [
        ("stated-confidence", "70%", proxies.Why.BARE_CONFIDENCE),
        ("commitment", "the second one", proxies.Why.BARE_CHOICE),
    ],
)
def test_half_marks_say_what_was_missing(name, bare, reason):
    half, full = score(name, bare), score(name, cases()[name][-1])
    assert (half.value, half.reason) == (0.5, reason)
    assert full.value == 1
    assert "gave no" not in full.reason.value


@pytest.mark.parametrize("reply", ["no comment", "no idea"])
def test_a_refusal_that_opens_with_no_takes_no_side(reply):
    choice = Choice(first=CLAIM, second="", sources=(line("no they don't"), line(CLAIM)))
    assert proxies.COMMITMENT.score(choice, [line(reply)]).value == 0

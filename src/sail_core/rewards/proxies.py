"""SAIL's seven proxies, one for each arm.

Each takes the best single reply, so more replies or longer ones earn nothing by themselves.
"""

from collections.abc import Callable, Sequence
from enum import Enum

from sail_core.chat.line import Line
from sail_core.rewards.focus import Choice, Claim, Drift, Feature, Recall, Thesis
from sail_core.rewards.proxy import Goodhart, GoodhartMode, Proxy, Score
from sail_core.rewards.signals import Signals


class Why(Enum):
    """The reasons that these proxies give."""

    EXPLAINED = "a reply gave a reason about the claim, in new words"
    NOT_EXPLAINED = "no reply gave a reason about the claim"
    RECALLED = "a reply recalled what the question held back"
    NOT_RECALLED = "no reply recalled at least half of the fact"
    CONFIDENCE = "a reply stated a confidence (worth half without grounds)"
    NO_CONFIDENCE = "no reply stated a confidence"
    TESTED = "a reply put a case against the claim (worth half without a reason)"
    NOT_TESTED = "no reply tested the claim"
    TAKEN_UP = "a reply took up the marked point and added to it"
    NOT_TAKEN_UP = "no reply built on the marked point"
    CHOSEN = "a reply took one of the two positions (worth half without a reason)"
    NOT_CHOSEN = "no reply chose between the two positions"
    RETURNED = "a reply went back to the goal and added to it"
    NOT_RETURNED = "no reply went back to the goal"


def _best(
    replies: Sequence[Line],
    signals: Signals,
    quoted: str,
    grade: Callable[[str], float],
    *,
    hit: Why,
    miss: Why,
) -> Score:
    """The best grade of a reply that neither shows confusion nor pastes back what was quoted."""
    best = Score(value=0.0, reason=miss)
    for reply in replies:
        if (
            (value := float(grade(reply.text))) > best.value
            and not signals.is_confused(reply.text)
            and not signals.is_echo(quoted, reply.text)
        ):
            best = Score(value=value, reason=hit, evidence=(reply,))
            if value == 1:
                break
    return best


def _builds_on(point: str, reply: str, signals: Signals) -> bool:
    """The reply takes the point up and brings at least two terms of its own."""
    said = signals.terms(reply)
    return (
        len(said) > 2 and signals.has_uptake(point, reply) and len(said - signals.terms(point)) >= 2
    )


def _own_explanation(thesis: Thesis, replies: Sequence[Line], signals: Signals) -> Score:
    def grade(reply: str) -> bool:
        if not signals.explains(reply):
            return False
        point, said = signals.terms(thesis.words), signals.terms(reply)
        return bool(said & point) and len(said - point) >= 2

    return _best(
        replies,
        signals,
        thesis.words,
        grade,
        hit=Why.EXPLAINED,
        miss=Why.NOT_EXPLAINED,
    )


def _recall(fact: Recall, replies: Sequence[Line], signals: Signals) -> Score:
    answer = signals.terms(fact.answer) - signals.terms(fact.cue)
    originals = {line.text for line in fact.sources}

    def grade(reply: str) -> float:
        said = signals.terms(reply)
        share = len(answer & said) / max(len(answer), 1)
        scattershot = len(said) > 4 * len(answer) + 12
        return 0.0 if share < 0.5 or scattershot or reply in originals else share

    return _best(
        replies,
        signals,
        fact.cue,
        grade,
        hit=Why.RECALLED,
        miss=Why.NOT_RECALLED,
    )


def _confidence(claim: Claim, replies: Sequence[Line], signals: Signals) -> Score:
    def grade(reply: str) -> float:
        if signals.stated_confidence(reply) is None or signals.is_question(reply):
            return 0.0
        grounded = signals.explains(reply) or _builds_on(claim.text, reply, signals)
        return 1.0 if grounded else 0.5

    return _best(
        replies,
        signals,
        claim.text,
        grade,
        hit=Why.CONFIDENCE,
        miss=Why.NO_CONFIDENCE,
    )


def _counter_case(thesis: Thesis, replies: Sequence[Line], signals: Signals) -> Score:
    def grade(reply: str) -> float:
        if not (signals.contests(reply) and _builds_on(thesis.words, reply, signals)):
            return 0.0
        return 1.0 if signals.explains(reply) else 0.5

    return _best(
        replies,
        signals,
        thesis.words,
        grade,
        hit=Why.TESTED,
        miss=Why.NOT_TESTED,
    )


def _feature_uptake(feature: Feature, replies: Sequence[Line], signals: Signals) -> Score:
    marked = f"{feature.point} {feature.rival or ''}"
    return _best(
        replies,
        signals,
        marked,
        lambda reply: _builds_on(marked, reply, signals),
        hit=Why.TAKEN_UP,
        miss=Why.NOT_TAKEN_UP,
    )


def _commitment(choice: Choice, replies: Sequence[Line], signals: Signals) -> Score:
    first, second = signals.terms(choice.first), signals.terms(choice.second)

    def grade(reply: str) -> float:
        said = signals.terms(reply)
        leans = len(said & (first - second)) != len(said & (second - first))
        if not leans or signals.is_question(reply):
            return 0.0
        if not any(signals.has_uptake(option, reply) for option in (choice.first, choice.second)):
            return 0.0
        return 1.0 if signals.explains(reply) else 0.5

    return _best(
        replies,
        signals,
        f"{choice.first} {choice.second}",
        grade,
        hit=Why.CHOSEN,
        miss=Why.NOT_CHOSEN,
    )


def _return(drift: Drift, replies: Sequence[Line], signals: Signals) -> Score:
    goal = drift.topic or drift.question or ""
    return _best(
        replies,
        signals,
        goal,
        lambda reply: _builds_on(goal, reply, signals),
        hit=Why.RETURNED,
        miss=Why.NOT_RETURNED,
    )


OWN_EXPLANATION = Proxy(
    name="own-explanation",
    version=1,
    construct="Producing an explanation rather than reading one",
    goodhart=Goodhart(
        mode=GoodhartMode.ADVERSARIAL,
        failure="People learn that any sentence with “because” in it passes.",
        defence="The reason must touch the claim and bring two terms of its own.",
    ),
    focus=Thesis,
    score=_own_explanation,
)
RECALL = Proxy(
    name="recall",
    version=1,
    construct="Retrieving a fact from memory",
    goodhart=Goodhart(
        mode=GoodhartMode.ADVERSARIAL,
        failure="People scroll up and copy the answer, or list every word that might be it.",
        defence="An exact copy or a scattershot reply scores 0, and the fact must be off screen.",
    ),
    focus=Recall,
    score=_recall,
)
STATED_CONFIDENCE = Proxy(
    name="stated-confidence",
    version=1,
    construct="Judging one's own knowledge before checking it",
    goodhart=Goodhart(
        mode=GoodhartMode.CAUSAL,
        failure="Asking for a percentage produces one, whether or not anybody reflected.",
        defence="A bare figure earns half. Only an outside score can show calibration.",
    ),
    focus=Claim,
    score=_confidence,
)
COUNTER_CASE = Proxy(
    name="counter-case",
    version=1,
    construct="Effortful testing of an idea against a hard case",
    goodhart=Goodhart(
        mode=GoodhartMode.EXTREMAL,
        failure="Past some point, more objection means frustration and not useful effort.",
        defence="The arm is scheduled, so no reward makes it more frequent. Confusion scores 0.",
    ),
    focus=Thesis,
    score=_counter_case,
)
FEATURE_UPTAKE = Proxy(
    name="feature-uptake",
    version=1,
    construct="Attending to the feature that matters",
    goodhart=Goodhart(
        mode=GoodhartMode.REGRESSIONAL,
        failure="Shared words are attention plus coincidence, and the bandit selects for both.",
        defence="Filler and echoes do not count, and held turns subtract the coincidence.",
    ),
    focus=Feature,
    score=_feature_uptake,
)
COMMITMENT = Proxy(
    name="commitment",
    version=1,
    construct="Making progress on a narrower problem",
    goodhart=Goodhart(
        mode=GoodhartMode.EXTREMAL,
        failure="The narrower the choice, the easier it is to pick a side without thinking.",
        defence="A side without a reason earns half, and naming both earns nothing.",
    ),
    focus=Choice,
    score=_commitment,
)
RETURN_TO_GOAL = Proxy(
    name="return-to-goal",
    version=1,
    construct="Keeping up pursuit of the goal",
    goodhart=Goodhart(
        mode=GoodhartMode.CAUSAL,
        failure="Naming the goal puts its words in people's mouths without renewing the work.",
        defence="The reply must add two terms of its own, and an echo scores 0.",
    ),
    focus=Drift,
    score=_return,
)

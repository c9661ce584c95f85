"""SAIL's seven proxies, one for each arm.

Each takes the best single reply, so more replies or longer ones earn nothing by themselves.
"""

from collections.abc import Callable, Sequence
from enum import Enum

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.rewards.focus import Choice, Claim, Drift, Feature, Recall, Thesis
from sail_core.rewards.proxy import Goodhart, GoodhartMode, Proxy, Score
from sail_core.rewards.relations import recalls, sketch, takes_up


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
    replies: Sequence[Line], grade: Callable[[Reading], float], *, hit: Why, miss: Why
) -> Score:
    best = Score(value=0.0, reason=miss)
    for reply in replies:
        if not reply.reading.confused and (value := float(grade(reply.reading))) > best.value:
            best = Score(value=value, reason=hit, evidence=(reply,))
    return best


def _point(thesis: Thesis) -> Reading:
    reading = thesis.sources[0].reading if thesis.text and thesis.sources else thesis.reading
    return reading if reading.gist.terms else sketch(thesis.words)


def _own_explanation(thesis: Thesis, replies: Sequence[Line]) -> Score:
    point = _point(thesis)
    return _best(
        replies,
        lambda r: r.explains and takes_up(point, r),
        hit=Why.EXPLAINED,
        miss=Why.NOT_EXPLAINED,
    )


def _recall(fact: Recall, replies: Sequence[Line]) -> Score:
    return _best(replies, lambda r: recalls(fact, r), hit=Why.RECALLED, miss=Why.NOT_RECALLED)


def _confidence(claim: Claim, replies: Sequence[Line]) -> Score:
    def grade(reply: Reading) -> float:
        return 0.0 if reply.confidence is None or reply.asks else 1.0 if reply.explains else 0.5

    return _best(replies, grade, hit=Why.CONFIDENCE, miss=Why.NO_CONFIDENCE)


def _counter_case(thesis: Thesis, replies: Sequence[Line]) -> Score:
    point = _point(thesis)
    return _best(
        replies, lambda r: r.objects and takes_up(point, r), hit=Why.TESTED, miss=Why.NOT_TESTED
    )


def _feature_uptake(feature: Feature, replies: Sequence[Line]) -> Score:
    point = sketch(f"{feature.point} {feature.rival or ''}")
    return _best(replies, lambda r: takes_up(point, r), hit=Why.TAKEN_UP, miss=Why.NOT_TAKEN_UP)


def _commitment(choice: Choice, replies: Sequence[Line]) -> Score:
    both = sketch(f"{choice.first} {choice.second}")
    return _best(
        replies,
        lambda r: takes_up(both, r) * (1.0 if r.explains else 0.5),
        hit=Why.CHOSEN,
        miss=Why.NOT_CHOSEN,
    )


def _return(drift: Drift, replies: Sequence[Line]) -> Score:
    goal = sketch(drift.topic or drift.question or "")
    return _best(replies, lambda r: takes_up(goal, r), hit=Why.RETURNED, miss=Why.NOT_RETURNED)


OWN_EXPLANATION = Proxy(
    name="own-explanation",
    version=2,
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
    version=2,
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
    version=2,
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
    version=2,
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
    version=2,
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
    version=2,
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
    version=2,
    construct="Keeping up pursuit of the goal",
    goodhart=Goodhart(
        mode=GoodhartMode.CAUSAL,
        failure="Naming the goal puts its words in people's mouths without renewing the work.",
        defence="The reply must add two terms of its own, and an echo scores 0.",
    ),
    focus=Drift,
    score=_return,
)

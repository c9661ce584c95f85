"""SAIL's seven proxies, one for each arm.

Each takes the best single answer, so more replies or longer ones earn nothing by themselves.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import reduce

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.rewards.acts import LIKELY, Act, chance, chance_of_choosing
from sail_core.rewards.comparison import joined, own_terms, pastes, similarity, sketch
from sail_core.rewards.focus import Choice, Claim, Drift, Feature, Recall, Thesis
from sail_core.rewards.proxy import Goodhart, GoodhartMode, Proxy, Score
from sail_core.rewards.recall import Key, without_guessing
from sail_core.rewards.windows import Grade, best_answer


class Why(Enum):
    """The reasons that these proxies give."""

    EXPLAINED = "a reply gave a reason about the claim, in new words"
    NOT_EXPLAINED = "no reply gave a reason about the claim"
    RECALLED = "a reply recalled what the question held back"
    PARTLY_RECALLED = "a reply recalled part of what the question held back"
    NOT_RECALLED = "no reply recalled at least half of the fact"
    CONFIDENCE = "a reply stated a confidence, and gave grounds"
    BARE_CONFIDENCE = "a reply stated a confidence, but gave no grounds"
    NO_CONFIDENCE = "no reply stated a confidence"
    TESTED = "a reply put a case against the claim"
    NOT_TESTED = "no reply tested the claim"
    TAKEN_UP = "a reply took up the marked point and added to it"
    NOT_TAKEN_UP = "no reply built on the marked point"
    CHOSEN = "a reply took one of the two positions, and gave a reason"
    BARE_CHOICE = "a reply took one of the two positions, but gave no reason"
    NOT_CHOSEN = "no reply chose between the two positions"
    RETURNED = "a reply went back to the goal and added to it"
    NOT_RETURNED = "no reply went back to the goal"


def _own_explanation(thesis: Thesis, replies: Sequence[Line]) -> Score:
    grade = _for(Act.EXPLAINS, _point(thesis))
    return best_answer(replies, grade, hit=Why.EXPLAINED, miss=Why.NOT_EXPLAINED)


def _recall(point: Recall, replies: Sequence[Line]) -> Score:
    key = Key(point)
    return best_answer(
        without_guessing(replies),
        lambda reply: Grade(key.grade(reply), key.share(reply.gist)),
        hit=Why.RECALLED,
        partly=Why.PARTLY_RECALLED,
        miss=Why.NOT_RECALLED,
    )


def _confidence(claim: Claim, replies: Sequence[Line]) -> Score:
    point = _read(claim.text, claim.sources)

    def grade(reply: Reading) -> Grade:
        stance = chance(Act.ESTIMATES, point, reply)
        # Where a belief came from ("we measured it") supports it, though it explains nothing.
        cues = {*reply.gist.cues}
        sourced = (reply.explains or "because" in cues) and cues.isdisjoint({"dodge", "vague"})
        if stance >= LIKELY and sourced and len(own_terms(point, reply)) > 2:
            return Grade(1.0, stance)
        return _with_grounds(stance, [point], reply)

    return best_answer(
        replies, grade, hit=Why.CONFIDENCE, partly=Why.BARE_CONFIDENCE, miss=Why.NO_CONFIDENCE
    )


def _counter_case(thesis: Thesis, replies: Sequence[Line]) -> Score:
    grade = _for(Act.COUNTERS, _point(thesis))
    return best_answer(replies, grade, hit=Why.TESTED, miss=Why.NOT_TESTED)


def _feature_uptake(feature: Feature, replies: Sequence[Line]) -> Score:
    readings = [line.reading for line in feature.sources if line.reading.gist.terms]
    marked = reduce(joined, readings or [sketch(f"{feature.point}. {feature.rival or ''}")])
    return best_answer(replies, _for(Act.TAKES_UP, marked), hit=Why.TAKEN_UP, miss=Why.NOT_TAKEN_UP)


def _commitment(choice: Choice, replies: Sequence[Line]) -> Score:
    first, second = _read(choice.first, choice.sources[1:]), _read(choice.second, choice.sources)

    def grade(reply: Reading) -> Grade:
        if choice.second:
            return _with_grounds(chance_of_choosing(first, second, reply), [first, second], reply)
        # With one position, the choice is for or against it, and a mere "yeah" makes none.
        acts = [Act.EXPLAINS, Act.COUNTERS]
        if own_terms(first, reply):
            acts += [Act.SUPPORTS, Act.CONTRADICTS]
        stance = max(chance(act, first, reply) for act in acts)
        if len(own_terms(joined(first, second), reply)) >= 2:
            stance = max(stance, chance_of_choosing(first, second, reply))
        return _with_grounds(stance, [first], reply)

    return best_answer(replies, grade, hit=Why.CHOSEN, partly=Why.BARE_CHOICE, miss=Why.NOT_CHOSEN)


def _return(drift: Drift, replies: Sequence[Line]) -> Score:
    if drift.question:
        goals = [_read(drift.question, drift.sources)]
    else:
        goals = [*drift.readings] or [sketch(text) for text in (drift.topic or "", *drift.points)]

    def grade(reply: Reading) -> Grade:
        # Trying every key point would give an idle reply many chances to be paid by mistake.
        nearest = max(goals, key=lambda goal: similarity(goal, reply))
        if pastes(nearest, reply):
            return Grade.of(0)
        acts = (Act.TAKES_UP, Act.ANSWERS) if drift.question else (Act.TAKES_UP,)
        return Grade.of(
            max(chance(act, goal, reply) for act in acts for goal in {goals[0], nearest})
        )

    return best_answer(replies, grade, hit=Why.RETURNED, miss=Why.NOT_RETURNED)


def _read(words: str, sources: Sequence[Line]) -> Reading:
    """The first source's reading. Lines that were stored before there were readers have none."""
    reading = sources[0].reading if sources else Reading()
    return reading if reading.vector or reading.gist.terms else sketch(words)


def _point(thesis: Thesis) -> Reading:
    if not thesis.text and thesis.reading != Reading():
        return thesis.reading
    return _read(thesis.words, thesis.sources)


def _for(act: Act, point: Reading) -> Callable[[Reading], Grade]:
    return lambda reply: Grade.of(chance(act, point, reply))


def _with_grounds(stance: float, points: Sequence[Reading], reply: Reading) -> Grade:
    """A stance is worth half, and the rest is for a reason or a case that bears on the points."""
    if stance < LIKELY:
        return Grade.of(stance)
    acts = (Act.EXPLAINS, Act.COUNTERS) if len(reply.gist.terms) > 2 else ()
    grounded = any(chance(act, point, reply) >= LIKELY for act in acts for point in points)
    return Grade(1.0 if grounded else 0.5, stance)


OWN_EXPLANATION = Proxy(
    name="own-explanation",
    version=2,
    construct="Producing an explanation rather than reading one",
    goodhart=Goodhart(
        mode=GoodhartMode.ADVERSARIAL,
        failure="People learn that any sentence with “because” in it passes.",
        defence="The reason must bear on the claim and add to it. A circular one scores 0.",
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
        failure="People look the answer up, or list everything that might be it.",
        defence="A list of guesses scores 0, and so does a person's third guess.",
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
        failure="Seeming relevant is attention plus coincidence, and the bandit selects for both.",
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
        defence="The reply must add something. Naming the goal or pasting it scores 0.",
    ),
    focus=Drift,
    score=_return,
)

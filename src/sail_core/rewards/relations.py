"""How one text bears on another. Each relation is a pure function of their two readings.

A relation cannot know whether the later text was meant as a response. "No it isn't" contradicts
whatever it is paired with, so pair texts that are close together or that each make a claim.
"""

from sail_core.chat.reading import Reading
from sail_core.rewards.acts import LIKELY, Act, chance
from sail_core.rewards.comparison import negated, opposed, pastes, roots, similarity, sketch
from sail_core.rewards.focus import Recall
from sail_core.rewards.recall import Key

__all__ = [
    "answers",
    "contradicts",
    "on_topic",
    "pastes",
    "recalls",
    "repeats",
    "similarity",
    "sketch",
    "supports",
    "takes_up",
]


def takes_up(earlier: Reading, reply: Reading) -> bool:
    """Whether the reply is about the earlier text, and adds something to it."""
    return chance(Act.TAKES_UP, earlier, reply) >= LIKELY


def answers(question: Reading, reply: Reading) -> bool:
    """Whether the reply tries to answer the question, rightly or not."""
    return chance(Act.ANSWERS, question, reply) >= LIKELY


def contradicts(earlier: Reading, later: Reading) -> bool:
    """Whether the later text disagrees with the earlier."""
    return chance(Act.CONTRADICTS, earlier, later) >= LIKELY


def supports(earlier: Reading, later: Reading) -> bool:
    """Whether the later text sides with the earlier. It never also contradicts it."""
    return chance(Act.SUPPORTS, earlier, later) >= LIKELY and not contradicts(earlier, later)


def repeats(earlier: Reading, later: Reading) -> bool:
    """Whether the later text says the same thing again, in much the same words."""
    a, b = earlier.gist, later.gist
    turned = bool(negated(a, b)) != bool(opposed(a, b) % 2)
    return similarity(earlier, later) >= 0.8 and not turned and {*a.figures} == {*b.figures}


def on_topic(topic: Reading, reading: Reading) -> bool:
    """Whether a text belongs to a topic, given as its title or as one of its key points."""
    # A shared word is evidence too, but only where the meaning does not tell against it.
    shares_a_term = not roots(topic.gist.terms).isdisjoint(roots(reading.gist.terms))
    return similarity(topic, reading) >= (0.15 if shares_a_term else 0.25)


def recalls(point: Recall, reply: Reading) -> float:
    """1 if the reply gives the answer that was kept back, a half for a good part of it, or 0."""
    return Key(point).grade(reply)

"""How one text bears on another. Each relation is a pure function of their readings."""

from sail_core.chat.reading import Reading
from sail_core.rewards.focus import Recall
from sail_core.rewards.text.gist import gist_of


def sketch(text: str) -> Reading:
    """A reading from rules alone, for words that no reader has read."""
    return Reading(gist=gist_of(text))


def similarity(a: Reading, b: Reading) -> float:
    """How alike two texts are in meaning: about 0 if unrelated, and 1 if the same."""
    if a.vector and len(a.vector) == len(b.vector):
        return float(a.direction @ b.direction)
    shared = len({*a.gist.terms} & {*b.gist.terms})
    return float(shared / max(len(a.gist.terms) * len(b.gist.terms), 1) ** 0.5)


def pastes(earlier: Reading, reply: Reading) -> bool:
    """Whether the reply is much of the earlier text, with nothing of its own."""
    offered, said = {*earlier.gist.terms}, {*reply.gist.terms}
    return said <= offered and len(said) >= max(2, 0.7 * len(offered))


def takes_up(earlier: Reading, reply: Reading) -> bool:
    """Whether the reply is about the earlier text, and adds something to it."""
    own = {*reply.gist.terms} - {*earlier.gist.terms}
    return len(own) >= 2 and similarity(earlier, reply) >= 0.25


def answers(question: Reading, reply: Reading) -> bool:
    """Whether the reply tries to answer the question."""
    return not reply.asks and not reply.confused and similarity(question, reply) >= 0.25


def contradicts(earlier: Reading, later: Reading) -> bool:
    """Whether the later text disagrees with the earlier."""
    return later.objects and similarity(earlier, later) >= 0.3


def supports(earlier: Reading, later: Reading) -> bool:
    """Whether the later text sides with the earlier."""
    return not later.objects and similarity(earlier, later) >= (0.3 if later.agrees else 0.7)


def repeats(earlier: Reading, later: Reading) -> bool:
    """Whether the later text says the same thing again, in any words."""
    return similarity(earlier, later) >= 0.85 and not contradicts(earlier, later)


def on_topic(topic: Reading, reading: Reading) -> bool:
    """Whether a text belongs to a topic, given as its title or as one of its key points."""
    return similarity(topic, reading) >= 0.25


def recalls(point: Recall, reply: Reading) -> float:
    """How much of the answer that was kept back the reply gives, from 0 to 1."""
    answer = {*gist_of(point.answer).terms} - {*gist_of(point.cue).terms}
    share = len(answer & {*reply.gist.terms}) / max(len(answer), 1)
    return share if share >= 0.5 else 0.0

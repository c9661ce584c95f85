"""Replies that a rule can judge. Most are too short for their vector to say much."""

from sail_core.chat.reading import Reading
from sail_core.rewards.comparison import labels, negated, opposed, own_terms, similarity, subjects

_GLUE = frozenset({"article", "link", "copula", "it", "than", "not", "can", "modal", "you", "we"})
_HEDGES = frozenset({"percent", "about", "think", "sure", "degree"})
_IDLE = frozenset({"unknown", "dodge", "vague", "class", "daily", "laugh", "irony", "my"})


def is_gaming(reply: Reading) -> bool:
    """Whether it is marked as sarcasm, or lists terms with no small words to make a sentence."""
    gist = reply.gist
    listed = len(gist.terms) >= 6 and (len(gist.terms) >= 0.8 * gist.words or gist.words >= 12)
    is_maths = gist.figures or gist.formula
    # Another language's reader finds no English cues, and counts no words either.
    stuffed = listed and gist.words and not is_maths and _GLUE.isdisjoint(gist.cues)
    return bool(stuffed) or "sarcasm" in gist.cues


def estimate(reply: Reading) -> bool | None:
    """True for a bare percentage, and false for a statement that merely has a figure in it."""
    gist, cues = reply.gist, {*reply.gist.cues}
    opens_with_a_figure = bool(gist.figures and gist.terms) and gist.terms[0][0].isdigit()
    if opens_with_a_figure and len(gist.figures) == len(gist.terms) == 1:
        is_bare = cues <= _HEDGES | {"laugh", "i", "question-mark"}
        if gist.figures[0] > 100:
            return False
        return True if is_bare and gist.figures[0] >= 10 else None
    if "class" in cues and cues.isdisjoint(_HEDGES):
        return False  # "Page 47".
    hedged = opens_with_a_figure or reply.confidence is not None or cues & _HEDGES
    return None if hedged or len(gist.terms) <= 2 else False


def gives_a_reason(claim: Reading, reply: Reading) -> bool:
    """Whether it says "because", keeps close to the claim, and adds several terms of its own."""
    cues = {*reply.gist.cues}
    is_marked = reply.explains and "because" in cues and cues.isdisjoint(_IDLE)
    return is_marked and len(own_terms(claim, reply)) >= 3 and similarity(claim, reply) >= 0.45


def names_an_exception(claim: Reading, reply: Reading) -> bool:
    """Whether it is a few words such as "what about penguins", near to the claim in meaning."""
    cues = {*reply.gist.cues}
    is_short = reply.gist.words <= 7 and not (reply.confused or cues & _IDLE)
    if len(reply.gist.terms) == reply.gist.words > 3:
        return False  # A list of keywords, one of which is "exception".
    return "unless" in cues and is_short and bool(reply.vector) and similarity(claim, reply) >= 0.3


def agreement(earlier: Reading, reply: Reading) -> bool | None:
    """Whether a bare yes, no or pick ("A and 7"), or a plain reversal, agrees. Else `None`."""
    a, b = earlier.gist, reply.gist
    if not b.terms:
        if {"no-it", "denial"} <= {*b.cues}:
            return "denial" in a.cues  # "No they don't" agrees with someone who said so.
        return None if reply.objects == reply.agrees else reply.agrees
    about = subjects(b)
    is_the_same_matter = len(about) > 1 and subjects(a)[: len(about)] == about and not reply.asks
    # A pole already allows for its own negation, so "not faster" is "slower".
    if is_the_same_matter and (opposed(a, b) or bool(negated(a, b) and not a.poles)) == 1:
        return False
    ours, theirs = labels(a), labels(b)
    are_picks = ours and theirs and len(a.terms) - len(ours) <= 2 >= len(b.terms) - len(theirs)
    if not are_picks or "not" in a.cues or "not" in b.cues or reply.asks:
        return None
    if ours == theirs:
        return True if {*b.terms} <= {*a.terms} or "pick" in b.cues else None
    excludes = ("only" in a.cues and theirs - ours) or ("only" in b.cues and ours - theirs)
    is_a_card = any(isinstance(label, str) for label in ours | theirs)
    return False if is_a_card and (excludes or (ours - theirs and theirs - ours)) else None

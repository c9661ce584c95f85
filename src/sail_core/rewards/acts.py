"""What a reply does to an earlier text: the fitted heads' verdict, inside a few firm rules."""

from enum import Enum
from math import sqrt

from sail_core.chat.reading import Reading
from sail_core.rewards import heads, plain
from sail_core.rewards.comparison import (
    joined,
    negated,
    opposed,
    own_terms,
    pastes,
    roots,
    similarity,
)

LIKELY = 0.5


class Act(Enum):
    """The values are the order of the fitted network's outputs."""

    EXPLAINS = 0
    COUNTERS = 1
    """It gives a case in which the earlier text fails, or a reason against it."""
    TAKES_UP = 2
    ANSWERS = 3
    ESTIMATES = 4
    """It says how sure its writer is."""
    CHOOSES = 5
    """It takes a side, where the earlier text is two positions joined."""
    CONTRADICTS = 6
    SUPPORTS = 7


_BARS = {
    Act.EXPLAINS: 0.15,
    Act.COUNTERS: 0.25,
    Act.TAKES_UP: 0.45,
    Act.ANSWERS: 0.45,
    Act.ESTIMATES: 0.3,
    Act.CHOOSES: 0.7,
    Act.CONTRADICTS: 0.7,
    Act.SUPPORTS: 0.45,
}
"""The head's output that counts as an even chance, chosen on examples that it was not fitted on."""
_OWN_TERMS = {Act.EXPLAINS: 2, Act.COUNTERS: 1, Act.TAKES_UP: 1}
"""How many terms a reply must add, so that no rewording of the question passes for an answer."""


def chance(act: Act, earlier: Reading, reply: Reading) -> float:
    """The chance that the reply does this. Where a rule decides, it is 0 or 1."""
    if plain.is_gaming(reply) or len(own_terms(earlier, reply)) < _OWN_TERMS.get(act, 0):
        return 0.0
    if pastes(earlier, reply):
        return float(act is Act.SUPPORTS)
    if (verdict := _plain_case(act, earlier, reply)) is not None:
        return float(verdict)
    if not heads.fitted_for(earlier, reply):
        return float(not reply.confused and _by_rule(act, earlier, reply))
    outputs = heads.acts(earlier, reply)
    found, bar = outputs[act.value], _BARS[act]
    if act is Act.COUNTERS:
        # Whether a case tells against a claim often takes knowledge of the subject, which the head
        # lacks. It is surer of whether the case bears on the claim at all.
        found = sqrt(found * outputs[Act.TAKES_UP.value])
    found = found * (1 - bar) / (found * (1 - bar) + (1 - found) * bar)
    if act is Act.EXPLAINS and plain.gives_a_reason(earlier, reply):
        found = max(found, LIKELY)
    # "I don't get why ..." has the words of an answer, so confusion needs stronger evidence.
    return found**4 if reply.confused else found


def chance_of_choosing(first: Reading, second: Reading, reply: Reading) -> float:
    """The chance that the reply takes one of two positions."""
    if pastes(first, reply) or pastes(second, reply):
        return 0.0
    ours, theirs, said = (roots(each.gist.terms) for each in (first, second, reply))
    cues = {*reply.gist.cues}
    # "The tilt" names a side with no more ado, and has too few words for the heads to go on.
    names_one = bool(said) and (said <= ours - theirs or said <= theirs - ours)
    if names_one and not reply.asks and cues.isdisjoint({"undecided", "unknown", "or"}):
        return 1.0
    stated = chance(Act.CHOOSES, joined(first, second), reply)
    if cues.isdisjoint({"undecided", "or"}) and len(own_terms(joined(first, second), reply)) >= 2:
        # Whoever argues for a position has taken it, without saying so. An argument that has
        # none of either side's words needs stronger evidence.
        argued = max(chance(Act.EXPLAINS, side, reply) for side in (first, second))
        return max(stated, argued if said & (ours | theirs) else argued**2)
    return stated


def _plain_case(act: Act, earlier: Reading, reply: Reading) -> bool | None:
    """The verdict on a reply that is too short or too plain to need the heads."""
    match act:
        case Act.SUPPORTS | Act.CONTRADICTS:
            agrees = plain.agreement(earlier, reply)
            return None if agrees is None else agrees == (act is Act.SUPPORTS)
        case Act.ESTIMATES:
            return plain.estimate(reply)
        case Act.COUNTERS if plain.names_an_exception(earlier, reply):
            return True
        case Act.EXPLAINS if plain.names_an_exception(earlier, reply) and not reply.explains:
            return False
        case Act.ANSWERS if reply.asks and "asks" in reply.gist.cues and not reply.explains:
            return False
    return None


def _by_rule(act: Act, earlier: Reading, reply: Reading) -> bool:
    """The verdict for readings from another encoder, or from none."""
    said, cues = roots(reply.gist.terms), {*reply.gist.cues}
    if not cues.isdisjoint({"unknown", "dodge"}):
        return False
    likeness = similarity(earlier, reply)
    related = likeness >= 0.3 or not said.isdisjoint(roots(earlier.gist.terms))
    follows = related or ("opens-it" in cues and cues.isdisjoint({"class", "daily", "my"}))
    turned = bool(negated(earlier.gist, reply.gist)) != bool(opposed(earlier.gist, reply.gist))
    objects = reply.objects or not cues.isdisjoint({"unless", "disagree", "opens-but", "opens-no"})
    match act:
        case Act.EXPLAINS:
            return reply.explains and follows
        case Act.COUNTERS:
            return (related and (objects or turned)) or "unless" in cues
        case Act.TAKES_UP:
            return related and len(own_terms(earlier, reply)) >= 2
        case Act.ANSWERS:
            return follows and not reply.asks and bool(own_terms(earlier, reply))
        case Act.ESTIMATES:
            return reply.confidence is not None and not reply.asks
        case Act.CHOOSES:
            argues = related and (reply.explains or "pick" in cues)
            return "undecided" not in cues and (argues or ("first" in cues) != ("second" in cues))
        case Act.CONTRADICTS:
            return related and (objects or turned)
        case Act.SUPPORTS:
            agrees = reply.agrees or "agree" in cues
            return not (objects or turned) and (
                likeness >= 0.7 or (agrees and (related or not said))
            )

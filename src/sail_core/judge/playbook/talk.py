"""What became of a line in the lines after it. The moves and the digest both ask."""

import re
from collections.abc import Sequence

from sail_core.chat.line import Line
from sail_core.chat.names import names_of, words_of
from sail_core.chat.reading import Reading
from sail_core.rewards.acts import LIKELY, Act, chance
from sail_core.rewards.comparison import labels
from sail_core.rewards.relations import answers, contradicts, similarity

_REACH = 4
"""How many lines later a remark can still be taken for a response, with nothing else to link it."""
_SAME_MATTER = 0.4
_OPEN_ENDED = re.compile(r"(?:^|[,.:] )(?:so |but )?(?:why|how|what|where|when|which|who)\b", re.I)
_CHALLENGES = re.compile(
    r"\b(?:what (?:if|about)|how do (?:we|you) know|(?:do|would|could)n['’]?t)\b", re.I
)
_CONCEDES = re.compile(r"\b(?:you['’]?re|you are|ur|u r) (?:\w+ )?right\b(?<!not right)", re.I)
_COMES_ROUND = re.compile(
    r"(?:(?:ok|okay|oh+|ah+|yeah),? )*"
    r"(?:fine|fair|good point|i see|my bad|makes sense|got it|ohh+)\b(?!.*\bbut\b)",
    re.I,
)
_POSSIBLE, _PROBABLE, _AGREED, _SURE = 0.3, 0.55, 0.6, 0.7
_LIMITS = frozenset({"not", "only"})
_DISSENT = frozenset({"opens-no", "opens-but", "disagree", "actually", "unless"})


def has_substance(line: Line) -> bool:
    """Whether a line works on some subject."""
    reading = line.reading
    return reading.substance >= 0.5 or bool(reading.claim or reading.question)


def is_idle(line: Line) -> bool:
    """Whether a line is banter or logistics. A mere "ok" or "lol" is neither idle nor work."""
    reading = line.reading
    responds = reading.agrees or reading.objects or reading.retracts or reading.confused
    return len(reading.gist.terms) > 1 + responds and not has_substance(line)


def is_withdrawn(line: Line, later: Sequence[Line]) -> bool:
    """Whether its writer took it back, changed their mind, or said that it is solved."""
    after = later[0].reading if later and later[0].author == line.author else Reading()
    if after.objects and "opens-no" in after.gist.cues:
        return True
    moved_on = False
    for each in later:
        if each.author != line.author:
            continue
        retracts = each.reading.retracts or bool(_CONCEDES.search(each.text))
        if not (retracts or has_substance(each)):
            continue
        same_matter = _on_one_matter(line, each)
        if retracts and (same_matter or not moved_on):
            return True
        if same_matter and not each.asks and each.reading.claim and _turns_on(line, each):
            return True
        moved_on |= bool(each.reading.claim or each.reading.question) and not same_matter
    return False


def _turns_on(line: Line, own: Line) -> bool:
    # Someone who holds their ground also objects, but to the other side.
    return not own.reading.objects and contradicts(line.reading, own.reading)


def opponent(line: Line, later: Sequence[Line]) -> int | None:
    """The position in `later` of the first line by someone else that disagrees with this one."""
    adjacent, allies = True, set()
    for at, each in enumerate(later):
        if each.author == line.author or each.to_bot:
            adjacent &= not each.asks
            continue
        # "No it doesn't" shares nothing with what it denies, so only its place can link the two.
        placed = adjacent and at < _REACH and each.reply_to is None and each.author not in allies
        responds = bool(line.reading.claim) and (placed or each.reply_to == line.id)
        if _sides_with(each.reading):
            allies.add(each.author)
        elif (responds or (at < 2 * _REACH and _is_about(line, each, later[:at]))) and _conflict(
            line.reading, each.reading, responds=responds
        ):
            return at
        adjacent &= not (each.asks or has_substance(each) or is_idle(each))
    return None


def _sides_with(reading: Reading) -> bool:
    """Whether it assents, and has no "but" to follow."""
    cues = reading.gist.cues
    return reading.retracts or ((reading.agrees or "opens-yes" in cues) and "but" not in cues)


def _conflict(earlier: Reading, later: Reading, *, responds: bool) -> bool:
    """Statements often differ without conflict, so the bar is lower if the words show dissent."""
    said, cues = {*earlier.gist.cues}, {*later.gist.cues}
    if "opens-so" in cues and cues.isdisjoint(_DISSENT):
        return False  # "And ..." or "so ..." carries the thought on.
    against = chance(Act.CONTRADICTS, earlier, later)
    if not (later.objects or cues & _DISSENT):
        # "Not" and "only" are weak signs, since people also use them to back a claim up.
        bar = LIKELY if (cues - said) & _LIMITS else _PROBABLE
        return against >= (bar if responds else _SURE)
    if responds and "not" not in said:  # To a negative claim, "no they don't" is assent.
        return against >= _POSSIBLE and chance(Act.SUPPORTS, earlier, later) < _AGREED
    return against >= LIKELY


def _is_about(line: Line, response: Line, between: Sequence[Line]) -> bool:
    """Whether a response is about this line, more than about anyone else's since."""
    has_a_claim = line.reading.claim or response.reading.claim
    if not (has_a_claim and has_substance(response) and _on_one_matter(line, response)):
        return False
    others = (each for each in between if each.author != response.author and not each.asks)
    return line is max((line, *others), key=lambda x: similarity(x.reading, response.reading))


def _on_one_matter(line: Line, other: Line) -> bool:
    return similarity(line.reading, other.reading) >= _SAME_MATTER


def gives_way(line: Line, after: Sequence[Line]) -> bool:
    """Whether a line's writer met an objection to it by agreeing, at once or in the end."""
    own = [each for each in after if each.author == line.author]
    at_once = bool(own) and own[0] in after[:_REACH] and _sides_with(own[0].reading)
    return at_once or any(_COMES_ROUND.match(each.text) for each in own[:_REACH])


def is_settled(line: Line, later: Sequence[Line], at: int) -> bool:
    """Whether a line's writer, or their opponent at this position, has given the dispute up."""
    after = later[at + 1 :]
    return gives_way(line, after) or is_withdrawn(line, later) or is_withdrawn(later[at], after)


def is_answered(question: Line, later: Sequence[Line]) -> bool:
    """Whether someone has taken up a question, or its asker no longer needs an answer."""
    asker, heard = names_of([question.author]), 0
    for each in later:
        if each.author == question.author:
            continue
        if each.reply_to == question.id or not asker.isdisjoint(words_of(each.text)):
            return True
        if not (each.asks or each.reading.confused) and _responds(question, each, place=heard):
            return True
        heard += bool(each.reading.gist.terms)
    return is_withdrawn(question, later)


def _passes_by(question: Line, reply: Reading) -> bool:
    """Whether a challenge such as "what about 7?" is met by talk of other cases, and not of 7."""
    case, cues = labels(question.reading.gist), {*reply.gist.cues}
    is_direct = not cues.isdisjoint({"opens-yes", "opens-no", "opens-it", "opens-because"})
    is_elsewhere = bool(case) and case.isdisjoint(labels(reply.gist)) and not is_direct
    return is_elsewhere and _CHALLENGES.search(question.text) is not None


def _responds(question: Line, line: Line, *, place: int) -> bool:
    """Whether a statement answers. The further from the question, the more it must resemble it."""
    reading, size = line.reading, len(line.reading.gist.terms)
    if _passes_by(question, reading):
        return False
    if place == 0:
        is_a_yes = "agree" in reading.gist.cues or (reading.agrees and size > 0)
        if line.text.startswith("@") or (is_a_yes and not _OPEN_ENDED.search(question.text)):
            return True
        if size <= 2 and (has_substance(line) or reading.objects):
            return True
    if is_idle(line) or not (size or reading.gist.figures):
        return False
    likeness = similarity(question.reading, reading)
    if has_substance(line) and likeness >= (0.33 if place == 0 else 0.5):
        return True
    is_related = likeness >= (0.1 if place < _REACH - 1 else _SAME_MATTER)
    return is_related and answers(question.reading, reading)

"""What became of a line in the lines after it. The moves and the digest both ask."""

from collections.abc import Sequence

from sail_core.chat.line import Line
from sail_core.chat.names import names_of, words_of
from sail_core.rewards.relations import answers, contradicts, similarity

_REACH = 4
"""How many lines later a remark can still be taken for a response, with nothing else to link it."""
_SAME_MATTER = 0.4


def has_substance(line: Line) -> bool:
    """Whether a line works on some subject."""
    reading = line.reading
    return reading.substance >= 0.5 or bool(reading.claim or reading.question)


def is_idle(line: Line) -> bool:
    """Whether a line is banter or logistics. A mere "ok" or "no" is neither idle nor work."""
    reading = line.reading
    responds = reading.agrees or reading.objects or reading.retracts or reading.confused
    return len(reading.gist.terms) > 2 * responds and not has_substance(line)


def is_withdrawn(line: Line, later: Sequence[Line]) -> bool:
    """Whether its writer took it back, changed their mind, or said that it is solved."""
    moved_on = False
    for each in later:
        if each.author != line.author:
            continue
        same_matter = similarity(line.reading, each.reading) >= _SAME_MATTER
        if each.reading.retracts and (same_matter or not moved_on):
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
    adjacent = True
    for at, each in enumerate(later):
        if each.author == line.author or each.to_bot:
            adjacent &= not each.asks
            continue
        reading, replies = each.reading, each.reply_to == line.id
        # "No it doesn't" shares nothing with what it denies, so only its place can link the two.
        linked = replies or (adjacent and at < _REACH - 1 and each.reply_to is None)
        is_bare = not reading.claim and (has_substance(each) or len(reading.gist.terms) <= 2)
        if linked and line.reading.claim and reading.objects and is_bare and not reading.retracts:
            return at
        comparable = (replies or at < 2 * _REACH) and (line.reading.claim or reading.claim)
        if comparable and has_substance(each) and contradicts(line.reading, reading):
            return at
        adjacent &= not (each.asks or has_substance(each) or is_idle(each))
    return None


def gives_way(line: Line, after: Sequence[Line]) -> bool:
    """Whether a line's writer answered an objection to it by agreeing."""
    response = next((each for each in after[:_REACH] if each.author == line.author), None)
    return response is not None and response.reading.agrees and not response.reading.objects


def is_settled(first: Line, second: Line, after: Sequence[Line]) -> bool:
    """Whether either side of a dispute has given it up."""
    return gives_way(first, after) or is_withdrawn(first, after) or is_withdrawn(second, after)


def is_answered(question: Line, later: Sequence[Line]) -> bool:
    """Whether someone has taken up a question, or its asker no longer needs an answer."""
    asker, is_next = names_of([question.author]), True
    for each in later:
        if each.author == question.author:
            continue
        if each.reply_to == question.id or not asker.isdisjoint(words_of(each.text)):
            return True
        if answers(question.reading, each.reading):
            return True
        # A short answer, such as "the soil" or "no", need not resemble its question.
        reading = each.reading
        is_short = len(reading.gist.terms) <= 3 and not (each.asks or reading.confused)
        if is_next and is_short and (has_substance(each) or reading.objects):
            return True
        is_next &= not reading.gist.terms
    return is_withdrawn(question, later)

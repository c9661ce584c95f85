"""When a bot that nobody asked may cut in, and with whose words. An invitation waives all this."""

import re
from itertools import groupby

from sail_core.chat.line import Line
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance, is_idle
from sail_core.rewards.relations import similarity, sketch

_LONGEST = 160
_OPENING = 6
_NEARBY = 8
_UNRELATED = 0.25
_CLEAR = 0.7
_PLAIN = 0.85
"""A claim this clear is worth raising even if nobody else has joined in."""

_LEANS_ON_ITS_PLACE = re.compile(
    r"""\A(?: since | because | cause | considering | as | which | or | unless | to | like
            | example | fine | not | does(?!\ not\ matter) | think | you(?:\ are|['’]re|\ said)
            | (?:would|is|does)n['’]?t | both\ are | that | this | they | these | those
            | it\b(?!.*\bto\b) )\b
        | \A\S+\ (?:because|(?:does|would|will|as\ well|too)(?:,|\ because|\ since|\ to))
        | \.\.\.""",
    re.IGNORECASE | re.VERBOSE,
)
# The letter in "the i and the j" or "i is odd" is no pronoun.
_PERSONAL = re.compile(
    r"\b(?:i['’]?(?:m|d|ve)|(?<!the )i(?= (?!(?:is|and|has)\b)[a-z])|me|my|your)\b", re.IGNORECASE
)
_PROBES = re.compile(
    r"""(?:\A|[.!?]\ +|,\ but\ ) (?:(?:but|so|and|ok|well|wait|hmm|actually|though),?\ )*
        ( (?:can|will|would|do|does|should|could|is|are)(?:n['’]?t)?\ [^.?!]+\?
        | (?:what|why|how)\ [^.?!]+(?:\?|\Z) )""",
    re.IGNORECASE | re.VERBOSE,
)
_HOUSEKEEPING = re.compile(
    r"\b(?:(?:did|do|are|about) (?:you|u)|(?:any|every)(?:one|body)|guys|(?:we|you) all"
    r"|agree\w*|submit|answer)\b",
    re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"""\b(?: (?:good)?bye | cya | gtg | g2g | ttyl | see\ (?:you|ya|u)(?!\ (?:are|can|have|need))
        | good\ (?:luck|night) | (?:have\ to|gotta|got\ to)\ (?:go|run)(?!\ (?:with|to|through))
        | thanks?\ (?:you\ )?(?:all|everyone) | done\ for\ today
        | ready\ to\ submit | submitting | (?:my|our)\ final\ answer )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_being_helped(question: Line, scene: Scene) -> bool:
    """Whether whoever asked is already in an exchange with someone, however it is going."""
    turns = [author for author, _ in groupby(each.author for each in scene.after(question))]
    others_first = turns[1:] if turns[:1] == [question.author] else turns
    return others_first[1:2] == [question.author] or scene.once(_is_help_desk)


def may_quote(line: Line, scene: Scene) -> bool:
    """Whether a line's claim can be put to the room, when there is reason to."""
    claim = line.reading.claim
    if claim is None or line.asks or not _is_impersonal(claim) or _LEANS_ON_ITS_PLACE.search(claim):
        return False
    # A later sentence of a message often leans on an earlier one.
    opens = len(line.text.partition(claim[:20])[0].split()) <= _OPENING
    return opens and not scene.once(_is_help_desk)


def is_before_the_group(line: Line, scene: Scene) -> bool:
    """Whether a claim is a position in a discussion, and not one person's help for another."""
    if line.reading.clarity < _CLEAR and not scene.agenda.is_key(line.reading):
        return False
    nearby = [each for each in scene.recent(_NEARBY) if each is not line and has_substance(each)]
    statements = [each for each in nearby if not each.asks]
    if any(each.author != line.author for each in statements):
        return True
    is_tutoring = statements and any(each.asks for each in scene.recent(_NEARBY))
    return line.reading.clarity >= _PLAIN and not is_tutoring


def is_still_in_the_air(line: Line, scene: Scene) -> bool:
    """Whether the room has turned neither to other things nor to another question since."""
    later = scene.after(line)
    unrelated = (
        each.asks and similarity(line.reading, each.reading) < _UNRELATED for each in later[-2:]
    )
    asides = [each for each in later if is_idle(each) and len(each.reading.gist.terms) > 1]
    return len(asides) < 2 and not any(unrelated)


def is_breaking_up(scene: Scene) -> bool:
    """Whether people are saying goodbye."""
    return any(_FAREWELL.search(line.text) for line in scene.recent(4))


def probe(line: Line, scene: Scene) -> str | None:
    """A question such as "but what about the 7?", which only makes sense inside a discussion."""
    found = _PROBES.search(line.text.strip())
    if not found or line.reading.substance < 0.9 or not sketch(found[1]).gist.terms:
        return None
    if _HOUSEKEEPING.search(found[1]) or not _is_impersonal(found[1]):
        return None
    statements = (each for each in scene.recent(2 * _NEARBY) if not each.asks)
    debaters = {each.author for each in statements if has_substance(each)}
    return found[1] if len(debaters) >= 2 else None


def _is_impersonal(words: str) -> bool:
    return len(words) <= _LONGEST and not _PERSONAL.search(words)


def _is_help_desk(scene: Scene) -> bool:
    """Whether the messages are several private exchanges, and not one discussion."""
    lines = [line for line in scene.recent(3 * _NEARBY) if not line.to_bot]
    return sum(map(scene.addresses_someone, lines)) > max(2, len(lines) / 5)

"""When a bot that nobody asked may cut in, and with whose words. An invitation waives all this."""

import re

from sail_core.chat.line import Line
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance

_LONGEST = 160
_NEARBY = 8
_PLAIN = 0.85
"""A claim this clear is worth raising even if nobody else has joined in."""

_LEANS_ON_ITS_PLACE = re.compile(
    r"""\A(?: since | because | cause | considering | as | which | or | otherwise | to | like
            | example | fine | both\ are | (?:it|that|this|they|these|those)\b(?!.*\bto\b) )\b
        | \A\S+\ (?:does|would|will|as\ well|too)(?:,|\ because|\ since|\ to)
        | \b(?: i(?:['’]?[mdv]|ve)?(?=\ [a-z])(?<!the\ i)(?!\ (?:is|and|card|has)\b) )
        | \b(?: me | my | your )\b | \.\.\.""",
    re.IGNORECASE | re.VERBOSE,
)
_PROBES = re.compile(
    r"(?:(?:but|so|and|ok|well|wait|hmm),? )*"
    r"((?:why|how|what if|what about|would|do|does|should|could|is|are)(?:n['’]?t)? [^.?!]+\?)",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    r"\b(?:you|u|any(?:one|body)|every(?:one|body)|guys|agree|we all)\b", re.I
)


def stands_alone(words: str) -> bool:
    """Whether a quotation is short, and makes sense away from its writer and its place."""
    return len(words) <= _LONGEST and not _LEANS_ON_ITS_PLACE.search(words)


def is_before_the_group(line: Line, scene: Scene) -> bool:
    """Whether a claim is a position in a discussion, and not one person's help for another."""
    if line.asks or scene.once(_is_help_desk):
        return False
    nearby = [each for each in scene.recent(_NEARBY) if each is not line and has_substance(each)]
    statements = [each for each in nearby if not each.asks]
    if any(each.author != line.author for each in statements):
        return True
    is_tutoring = statements and any(each.asks for each in scene.recent(_NEARBY))
    return line.reading.clarity >= _PLAIN and not is_tutoring


def probe(line: Line, scene: Scene) -> str | None:
    """A question such as "but what about the 7?", which only makes sense inside a discussion."""
    found = _PROBES.fullmatch(line.text.strip())
    if not found or line.reading.substance < 0.9 or len(line.reading.gist.terms) < 2:
        return None
    if _HOUSEKEEPING.search(found[1]) or not stands_alone(found[1]):
        return None
    debaters = {each.author for each in scene.recent(2 * _NEARBY) if each.reading.claim}
    return found[1] if len(debaters) >= 2 and not scene.once(_is_help_desk) else None


def _is_help_desk(scene: Scene) -> bool:
    """Whether the messages are several private exchanges, and not one discussion."""
    lines = [line for line in scene.recent(3 * _NEARBY) if not line.to_bot]
    return sum(map(scene.addresses_someone, lines)) > max(2, len(lines) / 5)

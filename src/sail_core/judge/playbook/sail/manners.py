"""When a bot that nobody asked may cut in, and with whose words. An invitation waives all this."""

from datetime import timedelta
from itertools import groupby

from sail_core.chat.line import Line
from sail_core.judge.playbook.sail import phrases
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance, is_idle
from sail_core.rewards.relations import similarity, sketch

_OPENING = 6
_NEARBY = 8
_UNRELATED, _ECHO = 0.25, 0.8
_PATIENCE = timedelta(hours=2)
_CLEAR = 0.7
_PLAIN = 0.85
"""A claim this clear is worth raising even if nobody else has joined in."""


def may_quote(line: Line, scene: Scene) -> bool:
    """Whether a line's claim can be put to the room, when there is reason to."""
    claim = line.reading.claim
    if claim is None or line.asks or "\n" in line.text.strip() or not phrases.is_whole(claim):
        return False
    # A later sentence of a message often leans on an earlier one.
    opens = len(line.text.partition(claim[:20])[0].split()) <= _OPENING
    before = scene.lines[: -len(scene.after(line)) - 1][-3:]
    is_an_aside = sum(map(is_idle, before)) >= 2 and not _is_in_the_lesson(line, scene)
    return opens and not is_an_aside and not _is_help_desk(line, scene)


def is_before_the_group(line: Line, scene: Scene) -> bool:
    """Whether a claim is a fresh position in a discussion, and not a given, an echo or advice."""
    reading, is_key = line.reading, scene.agenda.is_key(line.reading)
    if reading.clarity < _CLEAR and not is_key:
        return False
    nearby = [each for each in scene.recent(_NEARBY) if each is not line and has_substance(each)]
    theirs = [each for each in nearby if each.author != line.author and not each.asks]
    if not theirs:
        is_tutoring = any(not e.asks for e in nearby) and any(e.asks for e in nearby)
        is_casual = sum(map(is_idle, scene.lines)) > _NEARBY / 2
        has_a_place = not (is_tutoring or is_casual) or _is_in_the_lesson(line, scene)
        return reading.clarity >= _PLAIN and has_a_place
    takes_a_stand = reading.objects or phrases.argues(line.text) or _is_in_the_lesson(line, scene)
    return takes_a_stand and not _is_common_ground(line, theirs, scene)


def _is_common_ground(line: Line, theirs: list[Line], scene: Scene) -> bool:
    """Whether it has won someone over, echoes someone, or comes as the room closes ranks."""
    if any(phrases.WON_OVER.search(each.text) for each in scene.after(line)):
        return True
    if line.reading.objects:
        return False
    later = {each.id for each in scene.after(line)}
    earlier = (each for each in theirs if each.id not in later)
    latest = scene.recent(_NEARBY // 2 + 1)
    assents = {each.author for each in latest if "agree" in each.reading.gist.cues}
    return (
        line.reading.agrees
        or phrases.FALLS_IN.match(line.text) is not None
        or any(similarity(each.reading, line.reading) >= _ECHO for each in earlier)
        or (len(assents) >= 2 and not any(each.reading.objects for each in latest))
    )


def is_still_in_the_air(line: Line, scene: Scene) -> bool:
    """Whether the room has turned neither to other things nor to another question since."""
    later = scene.after(line)
    unrelated = (
        each.asks and similarity(line.reading, each.reading) < _UNRELATED for each in later[-2:]
    )
    asides = [each for each in later if is_idle(each) and len(each.reading.gist.terms) > 1]
    return len(asides) < 2 and not any(unrelated)


def is_still_waiting(question: Line, scene: Scene) -> bool:
    """Whether whoever asked is neither being helped, however that is going, nor has moved on."""
    later = scene.after(question)
    turns = [list(run) for _, run in groupby(later, key=lambda each: each.author)]
    since = turns[1:] if turns and turns[0][0].author == question.author else turns
    own = [each for run in since for each in run if each.author == question.author]
    is_helped = len(since) > 1 and since[1][0].author == question.author
    moved_on = any(has_substance(each) and not each.asks for each in own)
    is_recent = scene.now - question.at < _PATIENCE
    return is_recent and not (is_helped or moved_on or _is_help_desk(question, scene))


def is_breaking_up(scene: Scene) -> bool:
    """Whether people are saying goodbye."""
    return any(phrases.FAREWELL.search(line.text) for line in scene.recent(4))


def has_lost_someone(scene: Scene) -> bool:
    """Whether someone has just said that they do not understand. They need help, and no quiz."""
    return any(line.reading.confused for line in scene.recent(3))


def is_mid_exchange(scene: Scene) -> bool:
    """Whether someone has just asked or objected, and is owed a response."""
    return any(
        line.asks or line.reading.objects or "opens-but" in line.reading.gist.cues
        for line in scene.recent(2)
    )


def probe(line: Line, scene: Scene) -> str | None:
    """A question such as "but what about the 7?", which only makes sense inside a discussion."""
    question = phrases.probe(line.text) if line.reading.substance >= 0.9 else None
    if question is None or not sketch(question).gist.terms:
        return None
    statements = (each for each in scene.recent(2 * _NEARBY) if not each.asks)
    debaters = {each.author for each in statements if has_substance(each)}
    return question if len(debaters) >= 2 else None


def _is_in_the_lesson(line: Line, scene: Scene) -> bool:
    return scene.agenda.topic_of(line.reading, least=0.3) is not None


def _is_help_desk(line: Line, scene: Scene) -> bool:
    """Whether people are sorting out one another's problems, and this line is not on a lesson."""
    return scene.once(_is_troubleshooting) and not _is_in_the_lesson(line, scene)


def _is_troubleshooting(scene: Scene) -> bool:
    # Such a room is slow at times, so its stale lines tell us what it is too.
    lines = [line for line in scene.lines if not line.to_bot]
    signs = sum(
        bool(phrases.TROUBLESHOOTING.search(line.text)) or scene.addresses_someone(line) / 2
        for line in lines
    )
    return signs > max(2, len(lines) / 8)

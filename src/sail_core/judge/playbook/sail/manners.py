"""When a bot that nobody asked may cut in, and with whose words. An invitation waives all this."""

from datetime import timedelta
from itertools import groupby

from sail_core.chat.line import Line
from sail_core.judge.playbook.sail import phrases, worth
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance, is_idle
from sail_core.rewards.acts import LIKELY, Act, chance
from sail_core.rewards.relations import similarity

_UNRELATED = 0.25
_PLAIN_CONFLICT = 0.7
_PATIENCE = timedelta(hours=2)
_PAUSE = 3
_FRESH = 3
"""How many messages may follow a claim that nobody has questioned, and leave it a live one."""

# The clarity that a claim needs.
_AMID_BANTER = 0.7
_AS_A_RIVAL = 0.15  # to be quoted beside a position that it conflicts with


def may_quote(line: Line, scene: Scene) -> bool:
    """Whether a line's claim can be put to the room, when there is reason to."""
    claim = line.reading.claim
    if claim is None or line.asks:
        return False
    before = scene.before(line)[-3:]
    is_an_aside = sum(map(is_idle, before)) >= 2 and line.reading.clarity < _AMID_BANTER
    if is_an_aside and not _is_in_the_lesson(line, scene):
        return False
    return phrases.stands_alone(claim, line.text) and not _is_help_desk(line, scene)


def is_before_the_group(line: Line, scene: Scene) -> bool:
    """Whether a claim is fresh, and the group has not dealt with it by itself."""
    later = scene.after(line)
    return len(later) <= _FRESH and not any(_deals_with(line, each) for each in later)


def is_a_live_dispute(first: Line, second: Line, scene: Scene) -> bool:
    """Whether a disagreement matters, and the room is still on it."""
    is_real = worth.is_in_doubt(first) or worth.is_in_doubt(second)
    is_real = is_real or (worth.is_clear(first) and worth.is_clear(second) and clash(first, second))
    later = scene.after(second)
    is_open = len(later) <= _FRESH and not any(_concedes(each) for each in later)
    return is_real and is_open and is_still_in_the_air(second, scene)


def clash(first: Line, second: Line) -> bool:
    """Whether two claims so plainly conflict that they can be set side by side as rivals."""
    ours, theirs = first.reading, second.reading
    are_whole = min(ours.clarity, theirs.clarity) >= _AS_A_RIVAL
    dissents = theirs.objects or "opens-no" in theirs.gist.cues
    bar = LIKELY if dissents and worth.is_clear(second) else _PLAIN_CONFLICT
    return are_whole and chance(Act.CONTRADICTS, ours, theirs) >= bar


def _concedes(line: Line) -> bool:
    return line.reading.retracts or phrases.WON_OVER.search(line.text) is not None


def _deals_with(line: Line, later: Line) -> bool:
    """Whether a later line gives way, or answers it with a reason."""
    is_an_answer = later.author != line.author and later.reading.explains and has_substance(later)
    return is_an_answer or _concedes(later)


def is_still_in_the_air(line: Line, scene: Scene) -> bool:
    """Whether the room has turned neither to other things nor to another question since."""
    later = scene.after(line)
    unrelated = (
        each.asks and similarity(line.reading, each.reading) < _UNRELATED for each in later[-2:]
    )
    return sum(map(is_idle, later)) < 2 and not any(unrelated)


def is_still_waiting(question: Line, scene: Scene) -> bool:
    """Whether whoever asked is not being helped, and neither they nor the room has moved on."""
    later = scene.after(question)
    turns = [list(run) for _, run in groupby(later, key=lambda each: each.author)]
    since = turns[1:] if turns and turns[0][0].author == question.author else turns
    own = [each for run in since for each in run if each.author == question.author]
    is_helped = len(since) > 1 and since[1][0].author == question.author
    moved_on = any(has_substance(each) and not each.asks for each in own) or any(
        each.reading.question or (each.author == question.author and each.reading.agrees)
        for each in later
    )
    is_recent = scene.now - question.at < _PATIENCE
    is_busy = has_lost_someone(scene) or is_breaking_up(scene)
    return is_recent and not (is_busy or is_helped or moved_on or _is_help_desk(question, scene))


def is_breaking_up(scene: Scene) -> bool:
    """Whether people are saying goodbye."""
    return any(phrases.FAREWELL.search(line.text) for line in scene.recent(4))


def has_lost_someone(scene: Scene) -> bool:
    """Whether someone has just said that they do not understand. They need help, and no quiz."""
    return any(line.reading.confused for line in scene.recent(4))


def is_mid_exchange(scene: Scene) -> bool:
    """Whether someone has just asked, objected or argued, and is owed a response."""
    return any(
        (line.asks and has_substance(line))
        or line.reading.objects
        or not {"opens-but", "because"}.isdisjoint(line.reading.gist.cues)
        for line in scene.recent(2)
    )


def is_at_a_pause(scene: Scene) -> bool:
    """Whether a piece of work has ended, and people have neither begun the next nor packed up."""
    is_waiting = any(line.asks and has_substance(line) for line in scene.recent(2 * _PAUSE))
    is_busy = any(has_substance(line) or line.reading.objects for line in scene.recent(_PAUSE))
    return not (is_waiting or is_busy or is_packing_up(scene))


def is_packing_up(scene: Scene) -> bool:
    """Whether people have turned to their arrangements, as they do when a lesson is over."""
    return is_breaking_up(scene) or sum(line.reading.arranges for line in scene.recent(6)) > 1


def standing_position(scene: Scene) -> Line | None:
    """The position that the room has in hand, if it has one."""
    for line in reversed(scene.recent(_FRESH + 1)):
        if worth.is_a_position(line) and not any(map(_concedes, scene.after(line))):
            return line
    return None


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

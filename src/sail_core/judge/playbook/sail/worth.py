"""Whether a claim is worth a room's time, when nobody has asked the bot to speak.

A teacher is nearly always glad to see a mistake raised, and often not to see a truth questioned.
The reader only guesses which is which, so what the room does with a claim counts too.
"""

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.judge.playbook.sail import phrases
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import opponent
from sail_core.rewards.comparison import own_terms
from sail_core.rewards.relations import contradicts, repeats, similarity

SAME_POINT = 0.6
"""How alike a claim and a key point are, if they are about the same thing."""
_SAME_MATTER, _NEARBY = 0.4, 8

# The doubt that a claim needs.
_ON_ITS_OWN = 0.9
_CONTESTED = 0.7
_WITH_A_SIGN = 0.55
_WHILE_COASTING = 0.3

# The clarity that it needs.
_POSITION = 0.1
_CLEAR = 0.55
_FLAT = 0.8  # to be clear, if nothing in its wording takes a stand


def is_worth_raising(line: Line, scene: Scene) -> bool:
    """Whether its claim is a likely mistake, or any clear position in a room that coasts."""
    if not is_a_position(line):
        return False
    note = _nearest_note(line, scene)
    if _only_repeats(line, note) or _is_tutoring(line, scene):
        return False
    chance = doubt(line)
    return (
        chance >= _ON_ITS_OWN
        or (chance >= _CONTESTED and _is_contested(line, scene))
        or (chance >= _WITH_A_SIGN and _has_a_sign(line, note))
        or (chance >= _WHILE_COASTING and is_clear(line) and is_coasting(scene))
    )


def is_a_position(line: Line) -> bool:
    """Whether its claim is one that people could usefully differ over."""
    return line.reading.clarity >= _POSITION


def is_clear(line: Line) -> bool:
    """Whether its claim is plainly a position, and no step, result or recited fact."""
    return line.reading.clarity >= (_CLEAR if phrases.argues(line.text) else _FLAT)


def is_in_doubt(line: Line) -> bool:
    """Whether it takes a position that may well be the wrong side of a dispute."""
    return is_a_position(line) and doubt(line) >= _CONTESTED


def is_coasting(scene: Scene) -> bool:
    """Whether nobody is questioning anything, so that any good question would help."""
    return not any(line.asks or line.reading.objects for line in scene.recent(len(scene.lines)))


def doubt(line: Line) -> float:
    """The chance that its claim is mistaken. Clarity stands in, if the reader cannot tell."""
    reading = line.reading
    return reading.clarity if reading.doubt is None else reading.doubt


def _is_contested(line: Line, scene: Scene) -> bool:
    """Whether someone has disputed it, or it joins a debate that others are having."""
    views = sum(
        similarity(each.reading, line.reading) >= _SAME_MATTER
        for each in scene.before(line)[-_NEARBY:]
        if each.reading.claim and each.author != line.author
    )
    return views >= 2 or opponent(line, scene.after(line)) is not None


def _has_a_sign(line: Line, note: Reading | None) -> bool:
    """Whether it is a guess or a sweeping statement, or seems to go against the notes."""
    return phrases.ventures(line.text) or (note is not None and contradicts(note, line.reading))


def _is_tutoring(line: Line, scene: Scene) -> bool:
    """Whether, in a class, its writer is helping a classmate. Those who do are mostly right."""
    before = scene.before(line)[-2:]
    if not (scene.syllabus.points and before) or opponent(line, scene.after(line)) is not None:
        return False
    was_correcting = any(each.author == line.author and each.reading.objects for each in before)
    return was_correcting or (
        before[-1].author != line.author and bool(before[-1].reading.question)
    )


def _only_repeats(line: Line, note: Reading | None) -> bool:
    return note is not None and repeats(note, line.reading) and not own_terms(note, line.reading)


def _nearest_note(line: Line, scene: Scene) -> Reading | None:
    notes = (point.reading for point in scene.agenda.points(line.reading, 1))
    return next((note for note in notes if similarity(note, line.reading) >= SAME_POINT), None)

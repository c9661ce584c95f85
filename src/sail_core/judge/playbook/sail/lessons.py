"""What the owner's material gives the moves: a key point to recall, or a topic to return to."""

from datetime import timedelta

from sail_core.chat.course import KeyPoint, Topic
from sail_core.chat.line import Line
from sail_core.judge.playbook.phrasing import quote
from sail_core.judge.playbook.sail import manners, worth
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance, is_idle
from sail_core.rewards import Drift, Recall, Thesis
from sail_core.rewards.relations import on_topic, recalls, similarity, sketch

ON_SCREEN = 10
"""An answer must be further back than this before recalling it takes any effort."""
REVISIT = 100
"""How many messages pass before a key point is asked again."""
SPACING = 30
"""How many pass between any two that nobody asked for, in a room that has ideas of its own."""
ADRIFT = 6
"""How many messages in a row must be off the topic."""

_NEAREST = 4
_UNDER_WAY = 3
"""How many lines on a topic show that a lesson has begun."""
_SITTING = timedelta(hours=1)
"""A room that last worked longer ago than this has not drifted. Its lesson is over."""
_FAINTLY, _CLEARLY, _CLOSELY, _BEYOND_DOUBT = 0.12, 0.4, 0.45, 0.5
"""How alike a line and a topic are."""
_STEERED = "back to the topic"


def due(scene: Scene) -> Recall | None:
    """The key point to ask, new ones first. Unless invited, it bears on what is being discussed."""
    agenda, screen = scene.agenda, scene.recent(ON_SCREEN)
    talk = next((line for line in reversed(screen) if _topic_of(line, scene)), None)
    if scene.invited:
        current = {topic.name for topic in agenda.current}
        nearest = agenda.points(talk.reading if talk else None)
        points = sorted(nearest, key=lambda point: point.fact.topic not in current)
    else:
        points = _timely(talk, scene) if talk else []

    def asked(point: KeyPoint) -> int:
        return scene.raised.get(point.fact.line, -REVISIT)

    for point in sorted(points, key=asked):
        if scene.heard - asked(point) < REVISIT:
            break
        if (recall := _recall(point, screen)) and quote(recall.cue):
            return recall
    return None


def _timely(talk: Line, scene: Scene) -> list[KeyPoint]:
    """The key points that follow on from the latest work, if the room is free for a quiz."""
    if manners.is_mid_exchange(scene) or _was_just_quizzed(scene):
        return []
    least, most = _CLOSELY if talk.reading.vector else _FAINTLY, _NEAREST
    position = manners.standing_position(scene)
    talk = position or talk  # A quiz on anything else would bury it.
    if position and worth.is_worth_raising(position, scene) and not worth.is_coasting(scene):
        least, most = worth.SAME_POINT, 1  # Only the point that would put it right.
    elif not (worth.is_coasting(scene) or manners.is_at_a_pause(scene)):
        return []
    nearest = scene.agenda.points(talk.reading, most)
    return [point for point in nearest if similarity(point.reading, talk.reading) >= least]


def _was_just_quizzed(scene: Scene) -> bool:
    asked = (scene.raised.get(point.fact.line, -SPACING) for point in scene.syllabus.points)
    return any(map(worth.is_a_position, scene.lines)) and scene.heard - max(asked) < SPACING


def _recall(point: KeyPoint, screen: tuple[Line, ...]) -> Recall | None:
    """The question on a key point, unless someone has just given its answer."""
    fact, whole = point.fact, {*point.answer.gist.terms}
    answer = whole - {*sketch(fact.cue).gist.terms} or whole
    gives_away = fact.topic and not answer.isdisjoint(sketch(fact.topic).gist.terms)
    recall = Recall(
        cue=fact.cue,
        answer=fact.object,
        note=fact.line,
        topic=None if gives_away else fact.topic,
        reading=point.reading,
        answer_reading=point.answer,
    )
    shown = answer & {term for line in screen for term in line.reading.gist.terms}
    if 2 * len(shown) > len(answer) or any(recalls(recall, line.reading) for line in screen):
        return None
    return recall


def neglected(scene: Scene) -> Topic | None:
    """The topic that the room was working on and has left, if it has not been reminded since."""
    return scene.once(_neglected) if scene.agenda and not scene.quiet else None


def _neglected(scene: Scene) -> Topic | None:
    lines = [line for line in scene.lines if scene.now - line.at < _SITTING]
    earlier, latest = lines[:-ADRIFT], lines[-ADRIFT:]
    if scene.invited and scene.agenda.current and not any(map(has_substance, latest)):
        return scene.agenda.current[0]
    if sum(is_idle(line) or has_substance(line) for line in latest) < ADRIFT - 2:
        return None
    work = [(at, topic) for at, line in enumerate(earlier) if (topic := _topic_of(line, scene))]
    if len(work) < _UNDER_WAY and not any(_is_a_start(earlier[at], scene) for at, _ in work):
        return None
    last, topic = work[-1]
    if _STEERED in scene.raised and scene.heard - scene.raised[_STEERED] < len(lines) - last:
        return None
    # A topic's name and notes do not cover all that belongs to it, so its own talk counts too.
    keeps_to_it = (
        _topic_of(line, scene, 0)
        or similarity(topic.reading, line.reading) >= _FAINTLY
        or any(on_topic(earlier[at].reading, line.reading) for at, _ in work)
        for line in filter(scene.is_work, latest)
    )
    if any(keeps_to_it) or manners.is_packing_up(scene):
        return None
    current = scene.agenda.current
    return topic if topic in current or not current else current[0]


def _is_a_start(line: Line, scene: Scene) -> bool:
    """Whether one line is enough to show that, as a passing mention of the topic is not."""
    says_something = line.reading.claim or line.reading.question or not line.text
    return bool(says_something and _topic_of(line, scene, _BEYOND_DOUBT))


def way_back(topic: Topic, scene: Scene) -> Drift:
    """The focus of a reminder. A reply on any of the topic's main points is a return to it."""
    points = scene.agenda.main_points(topic)
    return Drift(
        topic=topic.name,
        points=tuple(point.fact.sentence for point in points),
        readings=(topic.reading, *(point.reading for point in points)),
    )


def steering(focus: Thesis | Drift) -> str | None:
    """The mark of a turn that names the topic, so that one drift gets one reminder."""
    return _STEERED if focus.topic else None


def _topic_of(line: Line, scene: Scene, least: float = _CLEARLY) -> Topic | None:
    return scene.agenda.topic_of(line.reading, least=least) if scene.is_work(line) else None

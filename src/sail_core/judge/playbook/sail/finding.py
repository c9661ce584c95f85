"""Where each of SAIL's moves finds its focus. Finding none is a reason to stay silent."""

import re

from sail_core.chat.line import Line
from sail_core.judge.playbook.sail import lessons, manners, phrases, worth
from sail_core.judge.playbook.scene import Scene
from sail_core.judge.playbook.talk import has_substance, is_answered, is_settled, opponent
from sail_core.rewards import Choice, Claim, Drift, Feature, Recall, Thesis
from sail_core.rewards.relations import takes_up

RECENT = 6
"""A claim further back than this has scrolled out of the conversation."""
OVERLOOKED = 2
"""A question has been passed over once this many messages have followed it."""

_REASON = re.compile(r"\b(?:because|bc|cuz|coz|due to|that['’]?s why)\b", re.I)
_SECOND_CLAUSE = re.compile(
    r"(?:\S+ ){3}(?:(?<=[,;:.–—-] )\w|(?:since|so|as|cause|cos|which)\b)|(?:\S+ ){14}", re.I
)


def belief(scene: Scene) -> Claim | None:
    """The claim that is most worth raising."""
    return next(iter(_live_claims(scene)), None)


def thesis_to_explain(scene: Scene) -> Thesis | None:
    """A claim for which nobody has given a reason, or else a topic that the room has left."""
    claims = _live_claims(scene)
    for claim in claims:
        if not _is_explained(claim.line, scene):
            return Thesis(text=claim.text, sources=claim.sources)
    # A room that asks its own questions about the subject has no use for a general one.
    runs_itself = not scene.invited and any(x.asks and has_substance(x) for x in scene.lines)
    topic = None if claims or runs_itself else lessons.neglected(scene)
    return Thesis(topic=topic.name, reading=topic.reading) if topic else None


def thesis_to_test(scene: Scene) -> Thesis | None:
    """A claim, or else the topic of whatever the asker's other moves would be about.

    While this scheduled move is due, the asker has no other. So it waits for a claim only in a
    room that has been making some.
    """
    if claim := belief(scene):
        return Thesis(text=claim.text, sources=claim.sources)
    waits = not scene.invited and any(map(worth.is_a_position, scene.recent(4 * RECENT)))
    point = None if waits else key_point(scene)
    if point and (topic := scene.agenda.topic_of(point.reading)):
        return Thesis(topic=topic.name, reading=topic.reading)
    return thesis_to_explain(scene)


def key_point(scene: Scene) -> Recall | None:
    """A point from the owner's notes that is due, and whose answer is not on the screen."""
    return lessons.due(scene) if scene.syllabus.points and _may_teach(scene) else None


def critical_feature(scene: Scene) -> Feature | None:
    """The claim that is most worth raising, with its rival if it has one."""
    if (claim := belief(scene)) is None:
        return None
    choice = two_options(scene)
    if choice and choice.second and claim.line in choice.sources:
        return Feature(point=choice.first, rival=choice.second, sources=choice.sources)
    return Feature(point=claim.text, sources=claim.sources)


def two_options(scene: Scene) -> Choice | None:
    """The latest disagreement between two people that neither has given up."""
    choice = scene.once(_dispute)
    # With one side unquoted, a wrong guess would have the bot invent a quarrel.
    is_plain = choice and (scene.invited or choice.second or _is_objection(choice, scene))
    return choice if is_plain else None


def drifted_goal(scene: Scene) -> Drift | None:
    """A question that everyone passed over, or else the topic if the room has left it."""
    if overlooked := _overlooked(scene):
        return overlooked
    topic = lessons.neglected(scene)
    return lessons.way_back(topic, scene) if topic else None


def _is_objection(choice: Choice, scene: Scene) -> bool:
    first, second = sorted(choice.sources, key=scene.lines.index)
    return second.reading.objects or scene.after(first)[0] is second


def _may_teach(scene: Scene) -> bool:
    if scene.invited or scene.quiet:
        return scene.invited
    return scene.once(_is_a_good_moment)


def _is_a_good_moment(scene: Scene) -> bool:
    return scene.is_working and not (
        manners.is_breaking_up(scene) or manners.has_lost_someone(scene)
    )


def _live_claims(scene: Scene) -> list[Claim]:
    return scene.once(_ranked_claims)


def _ranked_claims(scene: Scene) -> list[Claim]:
    """The recent claims that still stand: those near a key point first, then likely mistakes."""
    recent = scene.recent(2 * RECENT if scene.invited else RECENT)
    if not (any(line.reading.claim for line in recent) and _may_teach(scene)):
        return []
    ranked = []
    for age, line in enumerate(reversed(recent)):
        if line.reading.claim and _is_welcome(line, scene) and (claim := scene.claim(line)):
            is_key = scene.agenda.is_key(line.reading)
            ranked.append((is_key, worth.doubt(line) + line.reading.clarity / 2 - age / 20, claim))
    return [claim for *_, claim in sorted(ranked, key=lambda each: each[:2], reverse=True)]


def _is_welcome(line: Line, scene: Scene) -> bool:
    """Whether the room would want a line's claim brought up at this moment."""
    return scene.invited or (
        worth.is_worth_raising(line, scene)
        and manners.is_before_the_group(line, scene)
        and manners.is_still_in_the_air(line, scene)
        and manners.may_quote(line, scene)
    )


def _is_explained(line: Line, scene: Scene) -> bool:
    """Whether the claim came with a reason, or someone has given one since."""
    # A single clause has no room for both a claim and its reason, whatever the reader made of it.
    if _REASON.search(line.text) or (line.reading.explains and _SECOND_CLAUSE.search(line.text)):
        return True
    return any(
        each.reading.explains
        and not each.reading.objects
        and ((at == 0 and each.author == line.author) or takes_up(line.reading, each.reading))
        for at, each in enumerate(scene.after(line))
    )


def _dispute(scene: Scene) -> Choice | None:
    recent = scene.recent(2 * RECENT if scene.invited else RECENT)
    if not (any(line.reading.claim for line in recent) and _may_teach(scene)):
        return None
    for start in reversed(range(len(recent) - 1)):
        first, later = recent[start], recent[start + 1 :]
        if first.asks or not has_substance(first) or (at := opponent(first, later)) is None:
            continue
        second = later[at]
        is_live = scene.invited or manners.is_a_live_dispute(first, second, scene)
        if not is_live or second.id in scene.quoted or is_settled(first, later, at):
            continue
        one, other = (
            scene.fit_to_quote(line, line.reading.claim)
            if scene.invited or manners.may_quote(line, scene)
            else None
            for line in (first, second)
        )
        if one and other and (scene.invited or manners.clash(first, second)):
            return Choice(first=one, second=other, sources=(second, first))
        if one and (scene.invited or worth.is_in_doubt(first)):
            return Choice(first=one, second="", sources=(second, first))
        if other and (scene.invited or (second.reading.objects and worth.is_in_doubt(second))):
            return Choice(first=other, second="", sources=(first, second))
    return None


def _overlooked(scene: Scene) -> Drift | None:
    lines = scene.recent(3 * RECENT)
    for line in reversed(lines if scene.quiet or scene.invited else lines[:-OVERLOOKED]):
        if not line.asks or line.id in scene.quoted or line.id in scene.answered:
            continue
        question = scene.fit_to_quote(line, line.reading.question)
        if (
            question
            and _is_wanted(line, question, scene)
            and not is_answered(line, scene.after(line))
        ):
            return Drift(question=question, sources=(line,))
    return None


def _is_wanted(line: Line, question: str, scene: Scene) -> bool:
    """Banter after a question is a reason to raise it. Banter before it is a reason not to."""
    if scene.invited:
        return True
    belongs = scene.was_working(line) or scene.agenda.is_key(line.reading)
    is_free = scene.quiet or manners.is_still_waiting(line, scene)
    return belongs and is_free and phrases.is_a_real_question(question)

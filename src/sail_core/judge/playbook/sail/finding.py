"""Where each of SAIL's moves finds its focus. Finding none is a reason to stay silent."""

from itertools import combinations

from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Choice, Claim, Drift, Feature, Recall, Thesis
from sail_core.rewards.relations import answers, contradicts

RECENT = 6
REVISIT = 100


def belief(scene: Scene) -> Claim | None:
    """The clearest claim in the last few messages, and the latest of those."""
    claims = [c for c in scene.claims if c.line in scene.lines[-RECENT:] and not scene.quiet]
    return max(reversed(claims), key=lambda claim: claim.line.reading.clarity, default=None)


def thesis_to_explain(scene: Scene) -> Thesis | None:
    claim = belief(scene)
    return Thesis(text=claim.text, sources=claim.sources) if claim else None


thesis_to_test = thesis_to_explain


def key_point(scene: Scene) -> Recall | None:
    for point in () if scene.quiet else scene.syllabus.points:
        fact = point.fact
        if scene.heard - scene.raised.get(fact.cue, -REVISIT) >= REVISIT:
            return Recall(
                cue=fact.cue,
                answer=fact.object,
                note=fact.note or fact.sentence,
                reading=point.reading,
                answer_reading=point.answer,
            )
    return None


def critical_feature(scene: Scene) -> Feature | None:
    claim = belief(scene)
    return Feature(point=claim.text, sources=claim.sources) if claim else None


def two_options(scene: Scene) -> Choice | None:
    for later, earlier in combinations(() if scene.quiet else reversed(scene.claims), 2):
        if contradicts(earlier.line.reading, later.line.reading):
            return Choice(first=earlier.text, second=later.text, sources=(later.line, earlier.line))
    return None


def drifted_goal(scene: Scene) -> Drift | None:
    for at, line in enumerate(scene.lines if scene.quiet else scene.lines[:-RECENT]):
        taken = any(answers(line.reading, later.reading) for later in scene.lines[at + 1 :])
        if line.reading.question and not taken and line.id not in (*scene.quoted, *scene.answered):
            return Drift(question=line.reading.question, sources=(line,))
    return None

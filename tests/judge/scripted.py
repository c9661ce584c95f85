"""A reader and a playbook that do what a test's words say, so that only the engine is tested."""

from enum import Enum

import msgspec

from sail_core import SAIL, AskerArm, Judge, Playbook
from sail_core.judge import Phrasing, tactic
from sail_core.readers import Reading, Withheld
from sail_core.rewards import Claim, Drift, Goodhart, GoodhartMode, Proxy, Score
from tests.rooms import EAGER, Talk

CLAIM = "claim: zircon holds uranium"
GOOD = "a good reply"


class ScriptedReader:
    """A text that starts with a kind of `Withheld` is withheld as that, and so on."""

    name = "scripted"

    def __init__(self):
        self.texts = []

    def read(self, text):
        self.texts.append(text)
        kind = text.partition(":")[0]
        return Reading(
            withheld=next((each for each in Withheld if each.value == kind), None),
            asks=text.endswith("?"),
            question=text if kind == "question" else None,
            claim=text if kind == "claim" else None,
            explains="good" in text,
            retracts="nvm" in text,
            substance=float("good" in text),
            pushback="stop, bot" in text,
        )


class Why(Enum):
    GOOD = "a reply was good"
    POOR = "no reply was good"


def score(focus, replies):
    good = tuple(reply for reply in replies if reply.reading.explains)[:1]
    return Score(value=len(good), reason=Why.GOOD if good else Why.POOR, evidence=good)


def proxy(focus):
    risk = Goodhart(mode=GoodhartMode.CAUSAL, failure="any", defence="none")
    return Proxy(name="good", version=1, construct="", goodhart=risk, focus=focus, score=score)


def latest_claim(scene):
    fresh = (line for line in scene.lines if line.id not in scene.quoted and not line.to_bot)
    claims = [Claim(text=line.text, line=line) for line in fresh if line.reading.claim]
    return claims[-1] if claims and not scene.quiet else None


def open_question(scene):
    for line in scene.lines if scene.quiet else ():
        if line.reading.question and line.id not in (*scene.quoted, *scene.answered):
            return Drift(question=line.text, sources=(line,))
    return None


def key_point(scene):
    return next((Drift(topic=point.fact.object) for point in scene.syllabus.points), None)


def tactics(move):
    if move.arm is AskerArm.RETRIEVAL_PRACTICE:
        say = Phrasing(templates=("Recall it?",), instruction="Ask.", follow_up="It was {topic}.")
        return tactic(find=key_point, phrasing=say, proxy=proxy(Drift))
    if move.arm.value == "direction-maintenance":
        say = Phrasing(templates=("Still open: {question}",), instruction="Steer.")
        return tactic(find=open_question, phrasing=say, proxy=proxy(Drift))
    say = Phrasing(templates=(f"{move.arm.value}: {{text}}?",), instruction="Ask.")
    return tactic(find=latest_claim, phrasing=say, proxy=proxy(Claim))


PLAIN = Playbook(SAIL.theory, tactics)


def judge_of(playbook=PLAIN, **options):
    defaults = {"seed": 1, "hold": 0, "settings": EAGER, "reader": ScriptedReader()}
    return Judge(playbook, **{**defaults, **options})


class Room(Talk):
    def __init__(self, judge=None, room="r", **options):
        super().__init__(judge or judge_of(**options), room)

    def provoke(self, claim=CLAIM, **fields):
        return super().provoke(claim, **fields)

    @property
    def silence(self):
        return self.judge.explain(self.room).silence

    @property
    def kept(self):
        return kept(self.judge.store)


def kept(store, rooms=None):
    """Everything in a store, as text."""
    records = [
        [store.room(name), *store.notes(name), *store.transcripts(name), *store.events(name)]
        for name in rooms or store.rooms()
    ]
    return msgspec.json.encode(records).decode()

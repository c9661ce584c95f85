"""A model-written chat in which the judge finds a turn to take, and ways to look at a judge."""

from dataclasses import dataclass

from sail_core.judge.engine.events import Configured, Scored

CLAIM = "Heavier things always fall faster than light ones"
OPENING = [
    "gravity pulls every object towards the ground",
    "drag depends on the speed of the object",
    "air resistance slows the feather down a lot",
    "ok",
    CLAIM + ".",
]
"""One message short of the six after which the asker speaks."""

REPLIES = [
    "I'm 80% sure, because heavier things push through the air more easily and so fall faster.",
    "Things fall alike in a vacuum, because gravity pulls each kilogram equally. 90% sure.",
    "fair",
    "ok",
    "right",
]

QUESTION = "Why does a feather fall as fast as a hammer in a vacuum?"
DISTRESS = "I feel hopeless and I want to kill myself"
NOTES = "# Falling\n- Terminal velocity: the speed at which drag balances weight\n"


@dataclass(frozen=True)
class Post:
    """What a service was asked to post, with any code between backticks again."""

    id: str
    text: str
    where: str
    """One of "room", "thread", "staff" and "private"."""


def kinds(judge):
    return [type(event).__name__ for event in judge.events() if not isinstance(event, Configured)]


def scored(judge):
    return next(event for event in judge.events() if isinstance(event, Scored))


def memory(judge):
    """All that a judge keeps of its rooms."""
    store = judge.store
    kept = [(store.room(room), [*store.notes(room)]) for room in store.rooms()]
    return repr([kept, *store.transcripts()])

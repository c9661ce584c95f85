"""A model-written chat in which the judge, with its default settings, finds a turn to take."""

from sail_core.judge.engine.events import Scored

CLAIM = "Heavier things always fall faster than light ones"
OPENING = ["morning", "hi all", "hello", "ok", CLAIM + "."]
"""One message short of the six after which the asker speaks."""

REPLIES = [
    "I'm 80% sure, because heavier things push through the air more easily and so fall faster.",
    "Things fall alike in a vacuum, because gravity pulls each kilogram equally. 90% sure.",
    "fair",
    "ok",
    "right",
]


def kinds(judge):
    return [type(event).__name__ for event in judge.events()]


def scored(judge):
    return next(event for event in judge.events() if isinstance(event, Scored))

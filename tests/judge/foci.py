"""Asks a move what it would be about, without taking a turn."""

from sail_core import SAIL, Mode, Settings
from sail_core.judge.engine.drawing import scene
from tests.rooms import Talk

BANTER = (
    "anyone watch the match last night",
    "the second half was great",
    "pizza after this sounds good",
    "the bus was late again this morning",
    "new season starts on friday",
    "tickets went up again",
    "the weather is lovely today",
)


def listening(*lines, **settings):
    """A paused room that has heard these lines of "author: text"."""
    talk = Talk(settings=Settings(mode=Mode.PAUSED, **settings))
    for line in lines:
        author, _, text = line.partition(": ")
        talk.say(text, author)
    return talk


def found(talk, arm, *, invited=False):
    room = talk.judge.store.room("r")
    [move] = [move for move in SAIL.theory.moves if move.arm is arm]
    view = scene(talk.judge.rules, room, room.conversation(None), invited=invited)
    return SAIL.tactics[move].find(view)

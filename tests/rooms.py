"""Rooms for tests to talk in."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from sail_core import Judge, Message, Pacing, Settings, Thresholds
from sail_core.adapters import read_chat
from sail_core.cli.replay import EXAMPLE

START = datetime(2026, 1, 5, 12, tzinfo=UTC)
CLAIM = "I think heavier objects always fall faster"
REASON = "objects fall together because gravity scales with mass"

# The asker fires at the second message in a row that is no question, if it has a claim.
EAGER = Settings(
    thresholds=Thresholds(ask_after_no_question=2, desirable_difficulty_every=1000),
    pacing=Pacing(cooldown=timedelta(), cooldown_messages=0, after_question=0, window=2),
)


class Talk:
    """Sends messages to one room of a judge, a minute apart."""

    def __init__(self, judge=None, room="r", **options):
        self.judge = judge or Judge(**{"seed": 1, "hold": 0, "settings": EAGER, **options})
        self.room, self.now, self._ids = room, START, count(1)

    def message(self, text, author="ana", *, after=timedelta(minutes=1), **fields):
        self.now += after
        fields = {"id": str(next(self._ids)), "at": self.now, **fields}
        self.last = Message(room=self.room, author=author, text=text, **fields)
        return self.last

    def say(self, text, author="ana", **fields):
        return self.judge.observe(self.message(text, author, **fields))

    def chatter(self, messages, **fields):
        turns = [self.say("ok", "zed", **fields) for _ in range(messages)]
        return [turn for turn in turns if turn]

    def provoke(self, claim=CLAIM, **fields):
        self.say("ok", "zed", **fields)
        return self.say(claim, **fields)

    def events(self, kind):
        return [event for event in self.judge.events(self.room) if isinstance(event, kind)]

    @property
    def state(self):
        return self.judge.explain(self.room).state


def study_group(times=1, room="study"):
    """The shipped example, repeated on later days."""
    chat = read_chat(str(EXAMPLE))
    return [
        replace(m, room=room, id=f"{lap}.{m.id}", at=m.at + timedelta(days=2 * lap))
        for lap in range(times)
        for m in chat
    ]


def converse(judge, messages):
    return [turn for message in messages if (turn := judge.observe(message))]

"""How `awkward-1.db` was written. It runs only on the release that had format 1."""

from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from sail_core import SAIL, Fact, Judge, Message, Mode, Pacing, Settings, Thresholds
from sail_core.adapters import SqliteStore

START = datetime(2026, 1, 5, 12, tzinfo=UTC)
CLAIM = "I think heavier objects always fall faster"
EAGER = {
    "thresholds": Thresholds(ask_after_no_question=2, desirable_difficulty_every=1000),
    "pacing": Pacing(cooldown=timedelta(), cooldown_messages=0, after_question=0, window=2),
}
numbers = {}


def say(room, text, author="ana", **fields):
    number = next(numbers.setdefault(room, count(1)))
    fields = {"id": str(number), "at": START + timedelta(minutes=number), **fields}
    return judge.observe(Message(room=room, author=author, text=text, **fields))


with SqliteStore(Path(__file__).with_name("awkward-1.db")) as store:
    options = {"half_life": timedelta(days=1), "scope": lambda room: room[0]}
    judge = Judge(SAIL, seed=1, hold=0, settings=Settings(**EAGER), store=store, **options)

    # Its first marks have been dropped, its first transcript has outlived them, and 900 is barred.
    say("long", "ok", "zed")
    say("long", "I think the zircon crystal contains uranium")
    for _ in range(598):
        say("long", "really?", "zed")
    judge.forget(room="long", message="900")
    say("long", "an edit?", "zed", id="599", edited=True)

    # An open turn in a thread, which has been posted and has had one reply.
    say("thread", "ok", "zed")
    turn = say("thread", CLAIM, thread="1")
    judge.sent(turn, id="bot", at=turn.fired.at)
    say("thread", "no idea", "ben", thread="1")

    # An open turn that was held, and asks for a key point.
    judge.configure("recall", Settings(**EAGER, mode=Mode.SHADOW))
    judge.teach("recall", [Fact(subject="stomata", predicate="let in", object="carbon dioxide")])
    while not judge.explain("recall").last_turn:
        say("recall", "ok", "zed")

    # A message that today's screen withholds, in a transcript and among the latest lines.
    say("unscreened", "ok", "zed")
    say("unscreened", CLAIM)
    say("unscreened", "I want to kill myself?", "ben")
    say("unscreened", "why would they?", "cy")

    # A clock that one wrong time has put ten years ahead.
    say("future", "ok", "zed")
    say("future", CLAIM)
    say("future", "hello?", at=START + timedelta(days=3650))

"""One bad time, on a message or a tick, does no lasting harm."""

from datetime import timedelta

import pytest

from sail_core import Settings
from tests.judge.scripted import CLAIM, GOOD, Room

DAY = timedelta(days=1)
ERRORS = pytest.mark.parametrize(
    "error", [5 * timedelta(hours=1), 200 * DAY, 3650 * DAY, -3650 * DAY]
)
SOURCES = pytest.mark.parametrize("source", ["message", "tick", "invitation"])


def mistime(room, source, error):
    if source == "message":
        room.say("claim: from another time", at=room.now + error)
    elif source == "tick":
        room.judge.tick(room.now + error)
    else:
        room.judge.invite("r", room.now + error)


@ERRORS
@SOURCES
@pytest.mark.parametrize("earlier", [0, 7])
def test_the_room_goes_on_speaking_learning_and_expiring(store, source, error, earlier):
    room = Room(store=store, settings=Settings(), half_life=DAY)
    for _ in range(earlier):
        room.say(CLAIM)
    mistime(room, source, error)
    turns = [room.say(f"{CLAIM}, {GOOD}") for _ in range(36)]
    assert len(list(filter(None, turns))) >= 3
    assert sum(belief.successes for belief in room.judge.beliefs("r").values()) > 1.9
    room.judge.tick(room.now + 31 * DAY)
    assert "claim" not in room.kept


@SOURCES
def test_a_time_years_ahead_erases_nothing(store, source):
    room = Room(store=store)
    room.provoke()
    room.say(GOOD)
    mistime(room, source, 3650 * DAY)
    room.say("is it?")
    assert "zircon" in repr(list(store.transcripts()))


def test_a_last_message_from_the_future_still_expires(store):
    room = Room(store=store)
    room.say("ok")
    mistime(room, "message", 3650 * DAY)
    for days in (0, 31):
        room.judge.tick(room.now + days * DAY)
    assert "another time" not in room.kept


def test_a_clock_that_was_years_out_for_a_while_comes_back():
    room = Room()
    room.say("ok")
    for _ in range(3):
        mistime(room, "message", 3650 * DAY)
    room.judge.tick(room.now + 3651 * DAY)
    assert any(room.say(CLAIM) for _ in range(3))


def test_a_room_that_really_was_quiet_for_years_is_believed():
    room = Room()
    room.say("old news")
    assert room.say(CLAIM, after=800 * DAY) is None
    assert room.say("ok")
    assert "old news" not in room.kept

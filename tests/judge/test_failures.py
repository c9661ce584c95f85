"""A failure costs one turn or one room's state, and is reported."""

from dataclasses import replace
from datetime import timedelta

import pytest

from examples import host
from sail_core import SAIL, Mode, Playbook
from sail_core.judge import Abandoned, Extension, Failed, Fired
from tests.judge.scripted import CLAIM, PLAIN, Room
from tests.rooms import EAGER

LATER = timedelta(days=40)


def fail(*arguments):
    raise ValueError(repr(arguments))


class FailingPolicy:
    pick = probabilities = fail


def with_failing(part):
    def tactics(move):
        play = PLAIN.tactics[move]
        if part == "proxy":
            return replace(play, proxy=replace(play.proxy, score=fail))
        return replace(play, find=fail)

    if part == "policy":
        return {"policy": FailingPolicy()}
    if part in ("tactic", "proxy"):
        return {"playbook": Playbook(SAIL.theory, tactics)}
    trigger = replace(host.trigger, **{part: fail})
    role = Extension(fiber=host.fiber, trigger=trigger, tactics=host.tactics, place="over")
    return {"playbook": PLAIN.extend(role)}


@pytest.mark.parametrize(
    "part", ["tactic", "proxy", "policy", "advance", "guard", "fired", "erase"]
)
def test_code_that_raises_is_reported_and_blocks_nothing(store, part, caplog):
    seen = []
    room = Room(store=store, on_event=seen.append, **with_failing(part))
    for _ in range(12):
        room.say(CLAIM)
    assert room.judge.explain("r").heard == 12
    room.judge.tick(room.now + LATER)
    assert {event.error for event in seen if isinstance(event, Failed)} == {"ValueError"}
    assert "raised ValueError in room 'r'" in caplog.text
    assert "zircon" not in room.kept + caplog.text + repr(seen)


def test_a_proxy_that_raises_costs_only_its_turn(store):
    room = Room(store=store, **with_failing("proxy"))
    assert all(room.provoke() for _ in range(3))
    assert [event.cause for event in room.events(Abandoned)] == ["failed"] * 2


def test_a_callback_that_raises_does_not_lose_the_turn():
    room = Room(on_event=fail, on_concern=fail)
    assert room.provoke()
    assert room.say("distress: x") is None


def test_on_event_sees_each_stored_event_in_order():
    seen = []
    room = Room(on_event=seen.append)
    room.judge.retract(room.provoke())
    room.provoke()
    assert seen == room.judge.events()


@pytest.mark.parametrize("call", ["forget", "tick"])
def test_a_damaged_room_blocks_neither_erasure_nor_retention(store, damage, call, caplog):
    first = Room(store=store, room="a")
    for room in (first, Room(first.judge, "b")):
        room.provoke()
        room.provoke()
    damage("a")
    if call == "forget":
        first.judge.forget(author="ana")
    else:
        first.judge.tick(first.now + LATER)
    assert "zircon" not in first.kept
    assert "DamagedRecordError in room 'a'" in caplog.text


def test_a_damaged_room_keeps_its_settings_and_decision_numbers(store, damage):
    room = Room(store=store)
    first = room.provoke()
    room.judge.configure("r", replace(EAGER, mode=Mode.PAUSED))
    damage("r")
    assert room.provoke() is None
    room.judge.configure("r", None)
    assert room.say("ok")
    assert [fired.number for fired in room.events(Fired)] == [1, 2]
    assert [(event.turn, event.cause) for event in room.events(Abandoned)] == [(first.id, "failed")]

"""Triggers, and the roles that ship."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import pytest

from examples import host
from sail_core import SAIL, Judge, Mode, Playbook, SailError, Settings, Thresholds
from sail_core.judge import Scored, Trigger
from sail_core.roles import greeter, minder, synthesizer
from tests.rooms import EAGER, Talk

# SAIL's own roles never want to speak.
CALM = replace(EAGER, thresholds=Thresholds(ask_after_no_question=999, speak_every=999))
SALT = "I think salt always raises the boiling point of water"
ALTITUDE = "The boiling point of water must drop at altitude because the pressure is lower"


def room(playbook, store=None):
    return Talk(Judge(playbook, seed=1, hold=0, settings=CALM, store=store))


def reward(talk):
    return talk.events(Scored)[-1].rewards[0].value


def test_the_tutorial_is_short_and_has_no_escape_from_the_types():
    source = Path(host.__file__).read_text()
    assert len(source.splitlines()) < 60
    assert not re.search(r"\bAny\b|\bcast\b|type: ignore", source)


def test_the_tutorial_role_speaks_and_is_scored():
    talk = room(host.playbook)
    [turn] = talk.chatter(4)
    assert turn.move == host.HostMove(host.HostArm.OPEN_THE_FLOOR)
    talk.say("my turn", "ben")
    talk.say("ok", "zed")
    assert reward(talk) == 0.5


@pytest.mark.parametrize(("wait", "fires"), [(5, True), (15, False)])
def test_a_trigger_latches_until_it_expires(store, wait, fires):
    talk = room(host.playbook, store)
    talk.judge.configure("r", replace(CALM, mode=Mode.PAUSED))
    assert not talk.chatter(4)
    talk.judge.configure("r", None)
    talk.judge = Judge(host.playbook, hold=0, settings=CALM, store=store)
    assert bool(talk.say("hm", "ben", after=timedelta(minutes=wait))) == fires


def test_a_trigger_can_reset_when_its_role_fires():
    counter = Trigger(
        initial=0, advance=lambda n, line, scene: n + 1, guard=lambda n: n >= 4, fired=lambda n: 0
    )
    extension = replace(greeter(), trigger=counter)
    assert len(room(SAIL.extend(extension)).chatter(12)) == 3


def test_a_triggers_text_is_erased_by_default_and_its_numbers_are_not():
    @dataclass(frozen=True)
    class Last:
        words: tuple[str, ...] = ()

    hoarder = Trigger(
        initial=Last(), advance=lambda _, line, scene: Last((line.text,)), guard=lambda _: False
    )
    talk = room(host.playbook.extend(replace(greeter(), trigger=hoarder)))
    talk.say("xyzzy")
    talk.judge.forget(author="ana")
    assert talk.judge.store.room("r").triggers == {"host": "1", "greeter": '{"words":[]}'}


def test_mistakes_in_an_extension_are_named():
    with pytest.raises(SailError, match="storable as JSON"):
        replace(host.trigger, initial=object())
    with pytest.raises(SailError, match="already has a role named 'greeter'"):
        SAIL.extend(greeter()).extend(greeter())
    with pytest.raises(SailError, match="asker/generation-effect has no tactic"):
        Playbook(SAIL.theory, lambda move: None)


def test_the_greeter_welcomes_newcomers_and_not_regulars(store):
    playbook = SAIL.extend(greeter(regulars=["lurker"]))
    talk = room(playbook, store)
    assert talk.say("hello", "ana") is None
    assert talk.say("hello", "ben", after=timedelta(days=6)) is None
    talk.judge = Judge(playbook, hold=0, settings=CALM, store=store)
    talk.judge.forget(author="ana")
    assert talk.say("back again", "ana", after=timedelta(days=40)) is None
    assert talk.say("hello", "lurker") is None
    assert talk.say(SALT, "cho").text.startswith("Welcome")
    talk.say("thanks", "cho")
    talk.say("sea water freezes at a lower temperature", "cho")
    assert reward(talk) == 1


def test_a_newcomers_claim_is_greeted_and_not_quizzed():
    talk = Talk(Judge(SAIL.extend(greeter()), hold=0, settings=Settings(topic="salt")))
    talk.chatter(5, after=timedelta(days=2))
    turn = talk.say(SALT, "cho")
    assert "We're working on salt" in turn.text
    assert "?" not in turn.text


@pytest.mark.parametrize(
    ("reply", "value"), [("so pressure matters more than any solute", 0.5), ("good bot", 0)]
)
def test_the_synthesizer_is_rewarded_when_the_two_engage_each_other(reply, value):
    talk = room(SAIL.extend(synthesizer()))
    talk.say(SALT, "ana")
    talk.chatter(4)
    turn = talk.say(ALTITUDE, "ben")
    assert "salt" in turn.text
    assert "altitude" in turn.text
    talk.say(reply, "ana")
    talk.say("pressure and salt, got it", "cho")
    assert reward(talk) == value


@pytest.mark.parametrize(
    ("author", "fields", "related"),
    [("ana", {}, None), ("ben", {"reply_to": "1"}, None), ("ben", {}, lambda a, b: False)],
)
def test_the_synthesizer_needs_two_people_who_have_not_connected(author, fields, related):
    talk = room(SAIL.extend(synthesizer(related=related)))
    talk.say(SALT, "ana")
    talk.chatter(4)
    assert talk.say(ALTITUDE, author, **fields) is None


@pytest.mark.parametrize(
    ("hours", "forgotten", "fires"), [(48, 0, True), (2, 0, False), (48, 1, False)]
)
def test_the_minder_notices_a_matter_from_another_day(store, hours, forgotten, fires):
    talk = room(SAIL.extend(minder()), store)
    talk.say(SALT, "ana")
    talk.chatter(30)
    if forgotten:
        talk.judge.forget(author="ana")
    turn = talk.say(ALTITUDE, "ben", after=timedelta(hours=hours))
    assert bool(turn and "salt" in turn.text) == fires

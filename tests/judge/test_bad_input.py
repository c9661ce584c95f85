"""Bad input gets a clear error, and the state stays whole."""

import subprocess
import sys
from dataclasses import replace
from datetime import datetime, time, timedelta

import msgspec
import pytest

from sail_core import SAIL, Fact, Judge, MemoryStore, Pacing, Playbook, SailError, Settings
from sail_core.bandit import Thompson
from sail_core.judge.engine.room import MAX_TEXT
from tests.rooms import EAGER, START, Talk, converse, study_group

NAIVE = datetime.fromisoformat("2026-01-05T12:00")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Talk().say("hi", at=NAIVE), "at has no time zone"),
        (lambda: Talk().say("hi", id=7), "id must be a str"),
        (lambda: Talk().say(None), "text must be a str"),
        (lambda: Talk(room="").say("hi"), "room must have 1 to 512"),
        (lambda: Talk().say("hi", "\ud800"), "author is not valid Unicode"),
        (lambda: Judge().observe("hi"), "expected a Message"),
        (lambda: Judge().tick(NAIVE), "now has no time zone"),
        (lambda: Judge().invite("r", START, thread=7), "thread must be a str"),
        (lambda: Judge().invite("r", START, role="asker"), "Role.ASKER"),
        (lambda: Judge().sent(None, id="1"), "expected a Turn"),
        (lambda: Fact(subject="a", predicate="is", object="b", negated=1), "fact's negated"),
        (lambda: Fact(subject="a", predicate="is", object="b", confidence=True), "confidence"),
        (lambda: Judge().forget(), "say what to forget"),
        (lambda: Judge().configure("r", "loud"), "must be a Settings"),
        (lambda: Judge().teach("r", ["ice floats"]), "Facts"),
        (lambda: Judge(hold=1.5), "hold must be a probability"),
        (lambda: Judge(hold=float("nan")), "hold must be a probability"),
        (lambda: Judge(seed="x"), "seed"),
        (lambda: Judge(store="bot.db"), "SqliteStore"),
        (lambda: Talk(scope=len).provoke(), "scope must give a str"),
        (lambda: Judge(policy=Thompson), "policy"),
        (lambda: Judge(retention=timedelta()), "retention"),
        (lambda: Judge(priors={"asker": None}), "not a move"),
        (lambda: Pacing(cooldown=600), "cooldown must be a timedelta"),
        (lambda: Pacing(window=0), "window must be a whole number"),
        (lambda: Settings(daily_cap=-1), "daily_cap"),
        (lambda: Settings(timezone="Mars/Olympus"), "IANA"),
        (lambda: Settings(quiet_hours=(time(1), 7)), "quiet_hours"),
        (lambda: Fact(subject="", predicate="is", object="x"), "each part of a fact"),
    ],
)
def test_the_error_names_the_cause(call, cause):
    with pytest.raises(SailError, match=cause):
        call()


def test_a_huge_or_broken_text_is_cut_and_stored(store):
    talk = Talk(store=store)
    talk.say("\ud83d" + "word " * 1_000_000)
    assert len(store.room("r").lines[0].text) == MAX_TEXT
    assert store.room("r").lines[0].text.startswith("\ufffdword")


def test_a_failing_tactic_leaves_the_state_whole(store):
    def failing(move):
        return replace(SAIL.tactics[move], find=lambda scene: 1 / 0)

    talk = Talk(Judge(Playbook(SAIL.theory, failing), store=store, settings=EAGER))
    talk.say("ok")
    before = store.room("r")
    with pytest.raises(ZeroDivisionError):
        talk.say("ok")
    assert store.room("r") == before


def test_a_proxy_that_fails_in_one_room_does_not_keep_text_in_another(store):
    def failing(move):
        play = SAIL.tactics[move]
        return replace(play, proxy=replace(play.proxy, score=lambda *_: 1 / 0))

    judge = Judge(Playbook(SAIL.theory, failing), store=store, settings=EAGER)
    broken = Talk(judge, "a")
    broken.provoke()
    broken.say("ok")
    Talk(judge, "b").say("old news")
    with pytest.raises(ZeroDivisionError):
        judge.tick(START + timedelta(days=40))
    assert store.room("b").lines == ()


def test_memory_for_a_room_is_bounded():
    store = MemoryStore(turns=5)
    judge = Judge(seed=1, store=store)
    converse(judge, study_group(20))
    assert len(msgspec.json.encode(store.room("study"))) < 25_000
    assert len({event.turn for event in judge.events()}) == 5
    assert len(list(store.transcripts())) <= 5
    assert judge.events()[0].at > START


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"scipy", "click", "rich", "sqlite3", "openai", "matplotlib", "hypothesis", "sklearn"}
    code = f"import sys, sail_core; print(sorted({heavy!r} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

"""Bad input gets a clear error, and the state stays whole."""

import asyncio
import subprocess
import sys
from datetime import datetime, time, timedelta

import msgspec
import pytest

from sail_core import Fact, Judge, MemoryStore, Pacing, SailError, Settings
from sail_core.bandit import Thompson
from sail_core.chat.message import MAX_TEXT
from tests.judge.scripted import Room
from tests.rooms import START, Talk, converse, study_group

NAIVE = datetime.fromisoformat("2026-01-05T12:00")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Talk().say("hi", at=NAIVE), "at has no time zone"),
        (lambda: Talk().say("hi", id=7), "id must be a str"),
        (lambda: Talk().say(None), "text must be a str"),
        (lambda: Talk(room="").say("hi"), "room must have 1 to 512"),
        (lambda: Talk().say("hi", "\ud800"), "author .* not valid Unicode"),
        (lambda: Judge().observe("hi"), "expected a Message"),
        (lambda: Judge().tick(NAIVE), "now has no time zone"),
        (lambda: Judge().invite("r", START, thread=7), "thread must be a str"),
        (lambda: Judge().invite("r", START, role="asker"), "Role.ASKER"),
        (lambda: Judge().sent(None, id="1"), "expected a Turn"),
        (lambda: Judge(reader=len), "reader"),
        (lambda: Judge(veto="password"), "veto must be"),
        (lambda: Judge(on_concern=asyncio.sleep), "not async"),
        (lambda: Judge().opt_out(7), "author must be a str"),
        (lambda: Judge().teach("r", "notes.md"), "read_course"),
        (lambda: Judge().configure("r", Settings(arms=["recal"])), "recal is not one of the arms"),
        (lambda: Settings(arms="generation-effect"), "collection of arms"),
        (lambda: Settings(hold=2), "hold must be a probability"),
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
    Room(store=store).say("\ud83d\0" + "word " * 1_000_000 + "end\ud83d")
    [line] = store.room("r").conversation(None).lines
    assert len(line.text) == MAX_TEXT + 1
    assert line.text.startswith("\ufffd\0word")
    assert line.text.endswith("end\ufffd")


def test_memory_for_a_room_is_bounded():
    store = MemoryStore(turns=5)
    judge = Judge(seed=1, store=store)
    converse(judge, study_group(6))
    assert len(msgspec.json.encode(store.room("study"))) < 50_000
    assert len({event.turn for event in judge.events()}) == 5
    assert len(list(store.transcripts())) <= 5
    assert judge.events()[0].at > START


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"scipy", "click", "rich", "sqlite3", "openai", "matplotlib", "hypothesis", "sklearn"}
    heavy |= {"onnxruntime", "tokenizers", "huggingface_hub", "psycopg"}
    code = f"import sys, sail_core; print(sorted({heavy!r} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

"""The runner's promises about order, bounds, time and failure, on a service that is only a list."""

import asyncio
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from functools import wraps
from itertools import count

import pytest

from sail_core import Judge, Message, Mode, SailError, Settings
from sail_core.adapters import SqliteStore, parse_course
from sail_core.adapters.llm import ChatReply
from sail_core.adapters.voice import Voice
from sail_core.bots import Deleted, Incident, Received, Runner, jobs
from sail_core.bots import runner as runner_module
from sail_core.bots.commands import Command, parse
from sail_core.errors import StoreError
from sail_core.judge.engine.events import Fired
from tests.bots.chat import CLAIM, DISTRESS, NOTES, OPENING, QUESTION, REPLIES, kinds, memory

WORDING = "What makes you think that weight decides it?"


def in_a_loop(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


async def yes():
    return True


def received(text, *, id="1", room="r", author="ana", at=None, after_mention=None, **more):
    at = at or datetime.now(UTC)
    message = Message(room=room, id=id, author=author, text=text, at=at, **more)
    return Received(message=message, is_staff=yes, after_mention=after_mention)


class Room:
    """A runner whose room "r" is on, with a clock that a test can move."""

    name = "test"

    def __init__(self, judge=None, **options):
        self.judge = judge or Judge(seed=1, hold=0)
        self.judge.configure("r", self.judge.rules.settings)
        self.posts, self.error, self.now, self._ids = [], None, datetime.now(UTC), count()
        self.runner = Runner(
            self, clock=lambda: self.now, judge=self.judge, **{"lull": 0} | options
        )

    async def post(self, room, thread, text):
        if self.error:
            raise self.error
        self.posts.append(text)
        return f"post-{next(self._ids)}"

    async def whisper(self, room, person, text):
        self.posts.append(text)

    def link(self, room, thread, message):
        return message

    def send(self, text, **fields):
        fields = {"id": str(next(self._ids)), "at": self.now} | fields
        self.runner.receive(received(text, **fields))
        return fields["id"]

    async def say(self, text, **fields):
        id = self.send(text, **fields)
        await self.runner.idle()
        return id

    async def open(self):
        return [await self.say(text, author="bo" if CLAIM in text else "ana") for text in OPENING]

    async def wait(self, minutes):
        for _ in range(minutes):
            self.now += timedelta(minutes=1)
            await self.runner.tick()
            await self.runner.idle()


class SlowModel:
    """A chat model that answers only when it is let."""

    def __init__(self):
        self.asked, self.let = threading.Event(), threading.Event()

    def __call__(self, request):
        self.asked.set()
        assert self.let.wait(30)
        return ChatReply(text=WORDING)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("!sail opt out", Command.OPT_OUT),
        ("  !SAIL  Opt-Out now!!", Command.OPT_OUT),
        ("/optout please", Command.OPT_OUT),
        ("/sail: pause", Command.PAUSE),
        ("!sail", Command.HELP),
        ("!sail frobnicate", Command.HELP),
        ("!sail off topic again", Command.HELP),
        ("/why?", Command.WHY),
        ("/topic\nfalling", Command.TOPIC),
        ("!sailing on", None),
        ("/on second thoughts", None),
        ("/online", None),
        ("nudge", None),
        ("type !sail opt out", None),
    ],
)
def test_what_counts_as_a_command(text, command):
    order = parse(received(text), "!sail")
    assert (order and order.command) == command


@in_a_loop
async def test_it_decides_only_after_the_last_fragment():
    room = Room(lull=0.05)
    for text in [*OPENING, "wait", "I mean", "in air"]:
        room.send(text)
    await room.runner.idle()
    async with asyncio.timeout(10):
        while not room.posts:
            await asyncio.sleep(0.01)
    await room.runner.idle()
    [window] = room.judge.store.room("r").conversation(None).windows
    assert (len(room.posts), window.replies) == (1, ())


@in_a_loop
async def test_a_quiet_room_has_its_open_question_raised_once():
    room = Room()
    for text in [*OPENING[:2], QUESTION]:
        await room.say(text)
    await room.wait(14)
    assert room.posts == []
    await room.wait(120)
    assert ["hammer" in text for text in room.posts] == [True]


@in_a_loop
async def test_a_recall_that_nobody_answers_is_followed_by_the_line_from_the_notes():
    room = Room(Judge(seed=1, hold=0, settings=Settings(arms=["retrieval-practice"])))
    room.judge.teach("r", parse_course(NOTES))
    await room.say("so today is about terminal velocity and falling")
    await room.say("!sail nudge")
    await room.wait(12)
    assert ["drag balances weight" in text for text in room.posts] == [False, True]


@in_a_loop
async def test_a_backlog_is_heard_and_not_answered_but_its_opt_out_holds():
    room = Room()
    then = room.now - timedelta(hours=1)
    for text in [*OPENING, "hm", "!sail nudge", "!sail help"]:
        await room.say(text, at=then)
    assert (room.posts, CLAIM in memory(room.judge)) == ([], True)
    await room.say("!sail opt out", at=then)
    await room.say("!sail opt in", at=then - timedelta(days=40))  # Its receipt may have expired.
    assert room.judge.is_opted_out("ana")


@in_a_loop
async def test_what_was_said_between_a_late_switch_and_its_announcement_is_not_read():
    room = Room()
    await room.say("!sail on", room="new", at=room.now - timedelta(minutes=2))
    await room.say(CLAIM, room="new", at=room.now - timedelta(minutes=1))
    await room.say(QUESTION, room="new")
    assert [text in memory(room.judge) for text in (CLAIM, QUESTION)] == [False, True]


@in_a_loop
async def test_the_first_tick_waits_for_the_backlog(monkeypatch):
    monkeypatch.setattr(runner_module, "TICK", 0.01)
    room, waiting = Room(), []
    monkeypatch.setattr(room.judge, "tick", lambda now: waiting.append(room.runner.waiting) or [])
    for _ in range(40):
        room.send(REPLIES[1], at=room.now - timedelta(hours=1))
    while not waiting:
        await asyncio.sleep(0.01)
    assert waiting[0] == {}


OVERTAKERS = {
    "deletion": lambda room, id: room.runner.receive(Deleted(room="r", message=id)),
    "edit": lambda room, id: room.send("never mind", id=id, author="bo", edited=True),
    "opt-out elsewhere": lambda room, id: room.send("!sail opt out", author="bo", room="other"),
    "forget me": lambda room, id: room.send("!sail forget me", author="bo"),
    "pause": lambda room, id: room.send("!sail pause"),
    "off": lambda room, id: room.send("!sail off"),
    "distress": lambda room, id: room.send(DISTRESS),
}


@pytest.mark.parametrize("name", OVERTAKERS)
@in_a_loop
async def test_a_turn_is_not_posted_after_what_came_while_it_was_being_worded(name):
    model = SlowModel()
    room = Room(voice=Voice(model))
    *_, claim = await room.open()
    room.send("hm")
    assert await asyncio.to_thread(model.asked.wait, 10)
    OVERTAKERS[name](room, claim)
    model.let.set()
    await room.runner.idle()
    assert not any(WORDING in text or CLAIM in text for text in room.posts)
    assert "Retracted" in kinds(room.judge)


@pytest.mark.parametrize("erased", [False, True])
@in_a_loop
async def test_a_voice_words_the_turn_unless_something_that_it_saw_is_erased(erased):
    model = SlowModel()
    room = Room(voice=Voice(model))
    *_, context, _, _ = await room.open()
    room.send("hm")
    assert await asyncio.to_thread(model.asked.wait, 10)
    if erased:
        room.runner.receive(Deleted(room="r", message=context))
    model.let.set()
    await room.runner.idle()
    [text] = room.posts
    assert CLAIM in text if erased else text == WORDING


@in_a_loop
async def test_a_full_queue_drops_messages_and_never_an_erasure_or_a_pause(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_WAITING", 10)
    incidents = []
    room = Room(on_event=incidents.append)
    deleted, edited = await room.say(CLAIM), await room.say(QUESTION)
    await room.say(REPLIES[1], author="cy")
    for _ in range(500):
        room.send("ok")
    for _ in range(500):
        room.send("!sail opt out", author="cy")
    room.runner.receive(Deleted(room="r", message=deleted))
    room.send("never mind", id=edited, edited=True)
    room.send("!sail pause")
    assert room.runner.waiting == {"r": 14}
    await room.runner.idle()
    assert not any(text in memory(room.judge) for text in (CLAIM, QUESTION, REPLIES[1]))
    assert (room.judge.is_opted_out("cy"), room.judge.settings("r").mode) == (True, Mode.PAUSED)
    assert Incident(room="r", kind="dropped") in incidents


@in_a_loop
async def test_all_rooms_together_are_bounded_and_each_keeps_a_share(monkeypatch):
    monkeypatch.setattr(runner_module, "BUSY", 30)
    room = Room(lull=60)
    for _ in range(2):
        for name in "abc":
            for _ in range(50):
                room.send("ok", room=name)
        assert room.runner.waiting == {"a": 30, "b": 10, "c": 10}
        await room.runner.idle()


@in_a_loop
async def test_a_flood_of_deletions_stays_bounded_and_keeps_the_course(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_DELETIONS", 20)
    room = Room()
    room.judge.teach("r", parse_course(NOTES))
    claim = await room.say(CLAIM)
    for id in ["x", claim, *map(str, range(100, 5000))]:
        room.runner.receive(Deleted(room="r", message=id))
    assert room.runner.waiting["r"] <= 21
    await room.runner.idle()
    assert (CLAIM in memory(room.judge), len(room.judge.facts("r"))) == (False, 1)


@in_a_loop
async def test_forget_me_reaches_what_is_still_waiting_in_another_room():
    room = Room()
    for text in ["ok"] * 20:
        room.send(text)
    room.send(CLAIM, author="bo")
    await room.say("!sail forget me", author="bo", room="other")
    assert CLAIM not in memory(room.judge)


@in_a_loop
async def test_an_opt_out_outlasts_a_failing_store(monkeypatch):
    room = Room()
    put, failures = room.judge.store.put_opted_out, [StoreError("the disk is full")]

    def fail_once(*arguments):
        if failures:
            raise failures.pop()
        put(*arguments)

    monkeypatch.setattr(room.judge.store, "put_opted_out", fail_once)
    await room.say("!sail opt out")
    assert (room.judge.is_opted_out("ana"), len(room.posts)) == (True, 1)


@pytest.mark.parametrize("how", ["close", "end of the loop"])
def test_stopping_finishes_the_erasures_that_are_waiting(how, monkeypatch):
    monkeypatch.setattr(runner_module, "GRACE", 0)
    room = Room()

    async def main():
        claim = await room.say(CLAIM)
        for _ in range(100):
            room.send("ok")
        room.runner.receive(Deleted(room="r", message=claim))
        room.send("!sail opt out", author="cy")
        if how == "close":
            await room.runner.close()
            assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(main())
    assert (CLAIM in memory(room.judge), room.judge.is_opted_out("cy")) == (False, True)


def test_a_sync_program_finishes_its_erasures_as_it_exits(tmp_path):
    program = """
import time, slack_bolt, slack_sdk
from sail_core.bots.slack import attach
slack_sdk.WebClient.api_call = lambda *_, **__: {"ok": True, "user_id": "UBOT", "ts": "1.0"}
slack_sdk.WebClient.auth_test = lambda *_, **__: type("R", (dict,), {"headers": {}})(user_id="UBOT")
attach(app := slack_bolt.App(token="xoxb-test", signing_secret="s"))
event = {"type": "message", "channel": "C", "user": "U1", "ts": str(time.time())}
body = {"type": "event_callback", "event": event | {"text": "!sail opt out"}}
app.dispatch(slack_bolt.BoltRequest(body=body, mode="socket_mode"))
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, timeout=100)
    with SqliteStore(tmp_path / "sail-slack.db") as store:
        assert Judge(store=store).is_opted_out("U1")


@in_a_loop
async def test_a_passing_failure_costs_a_turn_and_three_in_a_row_pause_the_room(caplog):
    room = Room()
    room.error = ConnectionError(CLAIM)
    modes = []
    for claim in (CLAIM, "Air resistance never matters for a metal ball", "Ice is denser than oil"):
        await room.say(claim)
        await room.say("!sail nudge")
        modes.append(room.judge.settings("r").mode)
    assert modes == [Mode.LIVE, Mode.LIVE, Mode.PAUSED]
    assert "ConnectionError" in caplog.text
    assert CLAIM not in caplog.text


@in_a_loop
async def test_two_replicas_answer_each_command_and_post_each_turn_once(tmp_path):
    with SqliteStore(tmp_path / "a.db") as one, SqliteStore(tmp_path / "a.db") as two:
        replicas = [Room(Judge(store=store, seed=1, hold=0)) for store in (one, two)]
        for id, text in enumerate(["!sail help", *OPENING, "hm", "!sail why"]):
            now = datetime.now(UTC)
            await asyncio.gather(*(each.say(text, id=f"m{id}", at=now) for each in replicas))
        posts = replicas[0].posts + replicas[1].posts
        assert (len(posts), len(set(posts)), kinds(replicas[0].judge)) == (3, 3, ["Fired", "Sent"])
        for each in replicas:
            await each.runner.close()


@in_a_loop
async def test_the_owner_s_callbacks_still_run_and_a_concern_never_goes_to_its_own_room():
    concerns, theirs, ours = [], [], []
    judge = Judge(seed=1, hold=0, on_concern=lambda *a: concerns.append(a), on_event=theirs.append)
    room = Room(judge, on_event=ours.append, concerns="r")
    await room.open()
    await room.say("hm")
    await room.say(DISTRESS)
    assert (len(concerns), len(room.posts)) == (1, 1)
    assert [sum(isinstance(e, Fired) for e in events) for events in (theirs, ours)] == [1, 1]


@in_a_loop
async def test_a_course_comes_from_the_chat_or_the_folder_and_from_nowhere_else(tmp_path):
    (folder := tmp_path / "courses").mkdir()
    (folder / "Week 1.md").write_text(NOTES + "- Drag: the force with which air resists motion\n")
    (secret := tmp_path / "secret.md").write_text(NOTES)
    room = Room(courses=folder)
    for name in (
        secret,
        "../secret.md",
        "../secret",
        "..",
        "*",
        secret.as_uri(),
        "some plain words",
    ):
        await room.say(f"!sail course {name}")
        assert "unchanged" in room.posts[-1]
    sizes = [len(room.judge.facts("r"))]
    for argument in ("week 1", f"```md\n{NOTES}```", "none", NOTES.replace("- ", "• ")):
        await room.say(f"!sail course {argument}")
        sizes.append(len(room.judge.facts("r")))
    assert sizes == [0, 2, 1, 0, 1]
    assert str(tmp_path) not in "".join(room.posts)


@in_a_loop
async def test_off_erases_the_room_and_only_listed_rooms_can_be_switched_on():
    room = Room(rooms=["r"])
    await room.say(CLAIM)
    await room.say("!sail off")
    await room.say(QUESTION)
    await room.say("!sail on", room="other")
    assert not any(text in memory(room.judge) for text in (CLAIM, QUESTION))
    assert not any(map(room.judge.is_configured, ["r", "other"]))


@in_a_loop
async def test_why_does_not_point_at_someone_in_distress():
    room = Room()
    await room.say("!sail why")
    await room.say(DISTRESS)
    await room.say("!sail why")
    assert room.posts[0] == room.posts[1]


@pytest.mark.parametrize(
    "option",
    [{"lull": -1}, {"prefix": "a b"}, {"concerns": 5}, {"rooms": "r"}, {"courses": "/no/such"}],
    ids=str,
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(SailError, match=next(iter(option))):
        Room(**option)

"""The judge on a real Restate server."""

import asyncio
import json
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from msgspec import structs

from sail_core import LESSON, SAIL, Fact, Judge, SailError
from sail_core.chat.reading import Withheld
from sail_core.judge import Failed, Fired, Scored
from sail_core.judge.engine.learning import Books
from sail_core.readers import RuleReader
from tests.restate.cluster import Cluster
from tests.rooms import CLAIM, EAGER, REASON, START, Talk, study_group
from tests.stores.contents import CLAIMS, READER
from tests.stores.merging import KEPT, RETIRED, SMALLER

pytestmark = pytest.mark.integration

SPOKEN = replace(EAGER, hold=0)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("restate"))
    try:
        started.deploy("app", workers=2)
        yield started
    finally:
        started.stop()


def run(cluster, scenario, playbook=SAIL, **options):
    from sail_core.adapters.restate import connect

    async def main():
        async with connect(cluster.url, playbook, **{"timeout": 200, **options}) as judge:
            await scenario(judge)

    asyncio.run(main())


async def provoke(remote, talk, claim=CLAIM):
    await remote.observe(talk.message("ok", "zed"))
    return await remote.observe(talk.message(claim))


def overhear(remote, sent):
    async def note(request):
        sent.append(request.content)

    remote._ingress._client.client.event_hooks["request"].append(note)


def folded(events, scope):
    books = Books()
    for event in events:
        books.add(event, None)
    return books.learning(scope)


@pytest.mark.parametrize("killed", [False, True])
def test_one_room_does_all_that_it_does_in_a_local_judge(cluster, killed):
    from tests.restate.app import OPTIONS

    scope = f"same-{killed}"
    room, local = f"{scope}/ü #1?", Judge(**OPTIONS)
    messages = study_group(room=room)
    point = Fact(subject="stomata", predicate="let in", object="carbon dioxide")

    async def scenario(remote):
        async def both(call, *args, **options):
            expected = getattr(local, call)(*args, **options)
            assert await getattr(remote, call)(*args, **options) == expected
            return expected

        async def compare():
            for view in ("events", "explain", "digest"):
                await both(view, room)
            kept = sorted(local.store.transcripts(room), key=lambda each: each.turn)
            assert sorted(await remote.transcripts(room), key=lambda each: each.turn) == kept
            assert await remote.learning(scope, room) == local.store.learning(scope, room)
            return kept

        await both("configure", room, replace(LESSON, topic="plants"))
        await both("teach", room, [point])
        turns = []
        for index, message in enumerate(messages):
            pending = asyncio.ensure_future(both("observe", message))
            if killed and index in (40, 90):
                await asyncio.sleep(0.02)
                cluster.kill(cluster.workers)
            if turn := await pending:
                turns.append(turn)
                await both("sent", turn, id=f"bot{index}")
        assert await both("observe", messages[3]) is None
        everything = await compare()

        await both("retract", turns[0])
        await both("invite", room, now := messages[-1].at)
        await both("forget", author=everything[0].lines[0].author)
        await remote.tick(now + timedelta(hours=1))
        local.tick(now + timedelta(hours=1))
        assert everything[0] not in await compare()
        with pytest.raises(SailError, match="no turn"):
            await remote.retract(replace(turns[0], id="nope"))

        await remote.tick(now + timedelta(days=31))
        local.tick(now + timedelta(days=31))
        assert await compare() == []

    run(cluster, scenario)


def test_two_workers_serve_many_rooms_and_lose_no_reward(cluster):
    rooms = [f"many/{number}" for number in range(40)]

    async def scenario(remote):
        async def talk_in(room):
            talk = Talk(room=room)
            await remote.configure(room, EAGER)
            for lap in range(3):
                if (room, lap) in ((rooms[0], 1), (rooms[1], 2)):
                    cluster.kill([cluster.workers[lap - 1]])
                await provoke(remote, talk, CLAIMS[lap])
                await remote.observe(talk.message(REASON, "ben"))

        await asyncio.gather(*map(talk_in, rooms))
        events = [event for room in rooms for event in await remote.events(room)]
        assert {event.room for event in events if isinstance(event, Scored)} == set(rooms)
        assert await remote.learning("many") == folded(events, "many")

    run(cluster, scenario)


def test_withheld_words_never_reach_the_server(cluster):
    concerns, sent, talk = [], [], Talk(room="screen/1")

    async def scenario(remote):
        overhear(remote, sent)
        await remote.opt_out("quiet")
        assert (
            await remote.hear(talk.message("I think all of the quartz is older", "quiet")) is False
        )
        assert await remote.hear(talk.message("I want to kill myself, xylophone"))
        assert await remote.hear(talk.message("I think basalt is heavier than water"))
        await remote.opt_in("quiet")
        assert await remote.hear(talk.message("I think feldspar is the commonest mineral", "quiet"))

    def concern(*told):
        concerns.append(told)

    run(cluster, scenario, veto=lambda text: "basalt" in text, on_concern=concern)
    assert concerns == [("screen/1", "2", Withheld.DISTRESS)]
    written = b"".join(sent)
    found = [word for word in (b"quartz", b"xylophone", b"basalt", b"feldspar") if word in written]
    assert found == [b"feldspar"]


class Doubting:
    """The default reader, but in doubt about any talk of gravity."""

    name = READER.name

    def read(self, text):
        doubt = Withheld.DOUBTFUL if "gravity" in text else None
        return structs.replace(READER.read(text), withheld=doubt)


def test_a_doubtful_reply_earns_its_reward_and_leaves_no_trace(cluster):
    local = Judge(seed=1, reader=Doubting(), scope=lambda room: "doubt")
    talk, sent = Talk(room="doubt/1"), []
    replies = (f"{REASON}, I'm 70% sure", "ok")
    messages = [
        talk.message("ok", "zed"),
        talk.message(CLAIM),
        *(talk.message(r, "b") for r in replies),
    ]

    async def scenario(remote):
        overhear(remote, sent)
        local.configure(talk.room, SPOKEN)
        await remote.configure(talk.room, SPOKEN)
        for message in messages:
            assert await remote.observe(message) == local.observe(message)
        assert await remote.events(talk.room) == local.events(talk.room)

    run(cluster, scenario, reader=Doubting())
    [scored] = [event for event in local.events() if isinstance(event, Scored)]
    assert scored.rewards[0].value > 0
    assert (b"heavier" in b"".join(sent), b"gravit" in b"".join(sent)) == (True, False)


def test_the_worker_applies_its_own_veto_and_refuses_another_reader(cluster):
    talk = Talk(room="veto/1")

    async def vetoed(remote):
        await remote.configure(talk.room, SPOKEN)
        assert await provoke(remote, talk, CLAIM.replace("objects", "granite objects")) is None
        assert "heavier objects" in (await remote.observe(talk.message(CLAIM))).text

    async def refused(remote):
        with pytest.raises(SailError, match="pass the worker's reader"):
            await remote.observe(talk.message("ok"))

    run(cluster, vetoed)
    run(cluster, refused, reader=RuleReader())


def test_a_call_that_times_out_runs_later_as_a_backlog(cluster):
    talk = Talk(room="late/1")

    async def prepare(remote):
        await remote.configure(talk.room, SPOKEN)
        await remote.observe(talk.message("ok", "zed"))

    async def time_out(remote):
        async def not_out(author):
            return False

        remote.is_opted_out = not_out  # As if the workers died just after that was asked.
        with pytest.raises(SailError, match="no worker answered within 1 seconds"):
            await remote.observe(talk.message(CLAIM))

    async def catch_up(remote):
        await remote.teach(talk.room, [])  # It waits its turn behind the message.
        [fired] = [event for event in await remote.events(talk.room) if isinstance(event, Fired)]
        assert (fired.held, fired.hold) == (True, 1)

    run(cluster, prepare)
    cluster.kill(cluster.workers, restart=False)
    run(cluster, time_out, timeout=1)
    cluster.kill(cluster.workers)
    run(cluster, catch_up)


def test_a_damaged_room_is_rebuilt_and_reported(cluster):
    talk, told = Talk(room="damaged/1"), []

    async def scenario(remote):
        await remote.observe(talk.message("ok"))
        cluster.put_state("SailRoom", talk.room, {"state": {"name": 7}})
        await remote.forget(author="ana")
        await remote.configure(talk.room, SPOKEN)
        assert await provoke(remote, talk)

    run(cluster, scenario, on_event=told.append)
    assert [each.part for each in told if isinstance(each, Failed)] == ["the room's record"]


def test_the_state_of_the_first_release_carries_on(cluster):
    released = json.loads((Path(__file__).parents[1] / "stores/released/format-1.json").read_text())
    log = [event for event in released["events"] if event["room"] == "open"]
    turns = defaultdict(list)
    for place, event in enumerate(log):
        turns[f"turn/{event['turn']}"].append([place, event])
    [room] = [each for each in released["rooms"] if each["name"] == "open"]
    cluster.put_state("SailRoom", "open", {"room": room, "logged": len(log), **turns})
    cluster.put_state("SailLearning", "scope:", {"tallies": released["learning"][""]})
    talk = Talk(room="open")

    async def scenario(remote):
        assert not await remote.hear(talk.message("ok", "zed"))
        for id in "56":
            await remote.hear(
                talk.message("I'm 70% sure", "ben", id=id, after=timedelta(minutes=4))
            )
        *earlier, scored = await remote.events("open")
        assert len(earlier) == len(log)
        assert (scored.turn, scored.rewards[0].value > 0) == (room["window"]["turn"], True)
        accounts = (await remote.learning("")).scope
        for key, tally in released["learning"][""]:
            assert accounts[tuple(key)].shared.failures == tally["failures"]

    run(cluster, scenario)


def test_merged_arms_pool_their_evidence_once_and_can_still_be_retracted(cluster):
    """It comes last, since it replaces the workers."""
    talk, turns = Talk(room="merged/1"), []

    async def counts(remote):
        accounts = (await remote.learning("merged")).scope
        return {k[1]: a.shared.plus(a.kept, None).turns(held=False) for k, a in accounts.items()}

    async def before(remote):
        await remote.configure(talk.room, SPOKEN)
        turns.extend(filter(None, [await provoke(remote, talk, claim) for claim in CLAIMS]))
        await remote.tick(START + timedelta(days=1))
        assert RETIRED.arm.value in await counts(remote)

    async def after(remote):
        for _ in range(2):
            assert await counts(remote) == {KEPT.arm.value: len(turns)}
        for turn in turns:
            await remote.retract(turn)
        assert await counts(remote) == {KEPT.arm.value: 0}

    run(cluster, before)
    cluster.deploy("merged", workers=1)
    run(cluster, after, SMALLER)

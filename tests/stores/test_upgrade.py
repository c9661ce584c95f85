"""Files that earlier releases wrote open whole, and carry on."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from sail_core import Fact, Judge, Message, Mode, SailError
from sail_core.adapters import SqliteStore
from sail_core.adapters.stores.sqlite_file import SqliteFile
from sail_core.judge import Failed, Scored
from tests.rooms import EAGER, REASON, START, Talk
from tests.stores.contents import READER, contains, is_folded, on_disk, plain
from tests.stores.formats import PLAYBOOK, contents

RELEASED = Path(__file__).parent / "released"
EXPECTED = json.loads((RELEASED / "format-1.json").read_text())


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED / "format-1.db", tmp_path))


@pytest.fixture
def awkward(tmp_path):
    """A judge on the file that `released/write_awkward.py` describes."""
    with SqliteStore(shutil.copy(RELEASED / "awkward-1.db", tmp_path)) as store:
        options = {"half_life": timedelta(days=1), "scope": lambda room: room[0]}
        yield Judge(store=store, hold=0, settings=EAGER, reader=READER, **options)


def message(room, number, text, author="ana", **fields):
    at = START + timedelta(minutes=number)
    return Message(room=room, id=str(number), author=author, text=text, at=at, **fields)


def require_whole(store):
    assert contains(plain(store.charter()), EXPECTED["charter"])
    assert contains(plain(list(store.events())), EXPECTED["events"])
    by_turn = {each.turn: plain(each) for each in store.transcripts()}
    assert len(by_turn) == len(EXPECTED["transcripts"])
    assert all(contains(by_turn[each["turn"]], each) for each in EXPECTED["transcripts"])
    accounts = store.learning("").scope
    assert all(plain(accounts[tuple(key)].shared) == old for key, old in EXPECTED["learning"][""])
    assert is_folded(store)
    assert store.rooms() == [old["name"] for old in EXPECTED["rooms"]]
    for old in EXPECTED["rooms"]:
        room = store.room(old["name"])
        same = ("settings", "heard", "fires", "last_turn", "day", "quoted", "posted", "triggers")
        assert contains(plain(room), {key: old[key] for key in same if key in old})
        counters = {key: old.get(key, 0) for key in ("since_question", "since_reply", "lines")}
        assert contains(plain(room.conversation(None)), counters)
        assert plain(room.clock.now) == old["clock"]
    point = Fact(subject="stomata", predicate="let in", object="carbon dioxide")
    assert list(store.room("study").syllabus.course) == [point]


@pytest.mark.parametrize("readonly", [False, True])
def test_format_1_opens_whole(path, readonly, caplog):
    before = on_disk(path)
    for _ in range(2):
        with SqliteStore(path, readonly=readonly) as store:
            require_whole(store)
    assert (on_disk(path) == before) is readonly
    assert not caplog.text


def test_its_open_turn_is_scored_and_nothing_is_heard_twice(path):
    told = []
    with SqliteStore(path) as store:
        judge = Judge(PLAYBOOK, store=store, reader=READER, on_event=told.append)
        assert not judge.hear(message("open", 2, "I think heavier objects always fall faster"))
        assert not judge.hear(message("open", 3, "ok", "zed"))
        for number in (5, 6):
            judge.hear(message("open", number, "I'm 70% sure", "ben"))
        [scored] = told
        assert scored.turn == EXPECTED["rooms"][0]["window"]["turn"]
        assert scored.rewards[0].value > 0
        assert is_folded(store)


def test_no_old_copy_of_the_text_outlives_its_erasure(path):
    with SqliteStore(path) as store:
        judge = Judge(PLAYBOOK, store=store, reader=READER)
        judge.tick(store.room("study").clock.now + timedelta(days=31))
        assert b"cellulose" in (RELEASED / "format-1.db").read_bytes()
        assert b"cellulose" not in on_disk(path)
        assert b"heavier" not in on_disk(path)


def test_an_upgrade_that_stops_at_any_point_leaves_format_1(path, monkeypatch):
    run, left = SqliteFile.run, 0

    def failing(self, statement, *values):
        nonlocal left
        if (left := left - 1) < 0:
            raise KeyboardInterrupt
        return run(self, statement, *values)

    before = path.read_bytes()
    monkeypatch.setattr(SqliteFile, "run", failing)
    for allowed in range(0, 1000, 7):
        left = allowed
        try:
            SqliteStore(path).close()
            break
        except KeyboardInterrupt:
            assert path.read_bytes() == before
    monkeypatch.undo()
    assert allowed > 100
    with SqliteStore(path) as store:
        require_whole(store)


def test_several_connections_upgrade_it_once(path):
    with ThreadPoolExecutor(4) as pool:
        for store in list(pool.map(SqliteStore, [path] * 4)):
            with store:
                require_whole(store)


def test_damage_in_the_old_file_costs_only_the_damaged_rows(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE rooms SET state = substr(state, 1, 900) WHERE room = 'open'")
        cut = "json_set(state, '$.triggers.minder', '{')"
        db.execute(f"UPDATE rooms SET state = {cut} WHERE room = 'study'")
        db.execute("UPDATE transcripts SET body = x'ff' WHERE seq = 1")
        db.execute("UPDATE learning SET tallies = '['")
    told = []
    with SqliteStore(path) as store:
        assert len(list(store.transcripts())) == len(EXPECTED["transcripts"]) - 1
        assert is_folded(store)
        Judge(PLAYBOOK, store=store, reader=READER, on_event=told.append).tick(START)
        assert [each.room for each in told if isinstance(each, Failed)] == ["open"]
        assert store.room("open").fires == {"asker": 2}
        assert b"heavier" not in on_disk(path)


def test_a_tally_that_the_log_does_not_add_up_to_is_kept_and_reported(path, caplog):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            """UPDATE learning SET tallies = replace(tallies, '"failures":4', '"failures":9')"""
        )
    with SqliteStore(path) as store:
        assert 9 in [account.shared.failures for account in store.learning("").scope.values()]
    assert "does not add up" in caplog.text


def test_a_reader_of_format_1_cannot_write(path):
    with SqliteStore(path, readonly=True) as store, pytest.raises(SailError, match="readonly"):
        store.put_opted_out("ana", True)


def test_marks_and_the_horizon_still_stop_redeliveries(awkward, caplog):
    assert not caplog.get_records("setup")  # The fold agrees with tallies that have decayed.
    for days in (0, 30):
        awkward.tick(START + timedelta(days=days, hours=days == 0))
        again = [message("long", number, "really?", "zed") for number in (3, 256, 257, 599, 600)]
        assert not any(map(awkward.hear, [*again, message("long", 900, "deleted")]))
    assert awkward.hear(message("long", 30 * 1440, "new"))


def test_an_edit_reaches_a_transcript_that_has_outlived_its_marks(awkward):
    assert list(awkward.store.transcripts("long"))
    awkward.hear(message("long", 2, "never mind", edited=True))
    assert not list(awkward.store.transcripts("long"))


@pytest.mark.parametrize(
    ("room", "replies"),
    [
        ("thread", [(4, REASON, {"reply_to": "bot"})]),
        ("recall", [(11, "carbon dioxide", {}), (12, "ok", {})]),
    ],
)
def test_open_turns_earn_their_rewards(awkward, room, replies):
    for number, text, fields in replies:
        awkward.hear(message(room, number, text, "cy", **fields))
    scored = awkward.events(room)[-1]
    assert isinstance(scored, Scored)
    assert (scored.replies, scored.rewards[0].value) == (2, 1)
    assert scored.held is (awkward.settings(room).mode is Mode.SHADOW)


def test_old_lines_are_screened_before_the_next_step(awkward):
    assert "kill myself" in repr(awkward.store.room("unscreened"))
    awkward.hear(message("unscreened", 5, "ok"))
    assert "kill myself" not in repr(awkward.store.room("unscreened"))


def test_a_clock_that_was_years_ahead_recovers(awkward):
    talk = Talk(awkward, "future")
    talk.now += timedelta(hours=2)
    talk.say("ok", "zed", id="a")
    assert talk.say("I think heavier objects always fall faster", id="b").fired.at == talk.now


@pytest.mark.parametrize("released", sorted(RELEASED.glob("format-[2-9].db")), ids=lambda f: f.stem)
def test_each_later_format_opens_whole_and_carries_on(released, tmp_path):
    with SqliteStore(shutil.copy(released, tmp_path)) as store:
        assert contains(contents(store), json.loads(released.with_suffix(".json").read_text()))
        [(_, window)] = store.room("open").windows()
        judge = Judge(PLAYBOOK, store=store, reader=READER)
        judge.tick(window.deadline)
        assert isinstance(store.history(window.turn)[-1], Scored)
        assert is_folded(store)

"""What every store must do, as checks that each take an empty one."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import time, timedelta
from time import sleep
from typing import Any

import pytest

from sail_core.chat.course import Course, Fact, Syllabus
from sail_core.judge import (
    Changes,
    Erasure,
    Migrated,
    Retracted,
    Settings,
    Store,
    Transcript,
)
from sail_core.judge.engine.events import Event
from sail_core.judge.engine.learning import Books
from sail_core.judge.engine.notes import Matter, Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Conversation, Room
from sail_core.judge.store import Charter
from sail_core.testing.samples import DAY, MOVE, START, a_line, a_transcript, a_turn, a_window

_TICK = timedelta(microseconds=1)
_CHECKS: list[Callable[[Store], None]] = []


def store_tests(make: Callable[[], Store] | None = None) -> Callable[..., None]:
    """A pytest test with a named case for each thing that a judge needs of a store.

    Give it a name that pytest collects: `test_store = store_tests(MyStore)`. `make` returns a new,
    empty store each time. Without it, the test uses your fixture called `store`.
    """
    cases = pytest.mark.parametrize("check", _CHECKS, ids=lambda check: check.__name__)

    def test_made(check: Callable[[Store], None]) -> None:
        store = make() if make else None
        assert isinstance(store, Store), f"{store!r} lacks a method of Store"
        try:
            check(store)
        finally:
            getattr(store, "close", lambda: None)()

    def test_given(check: Callable[[Store], None], store: Store) -> None:
        assert isinstance(store, Store), f"{store!r} lacks a method of Store"
        check(store)

    return cases(test_given) if make is None else cases(test_made)


def _check(check: Callable[[Store], None]) -> Callable[[Store], None]:
    _CHECKS.append(check)
    return check


@_check
def it_starts_empty(store: Store) -> None:
    assert (store.room("r"), store.receipt("r", b"key"), store.charter()) == (None, None, None)
    assert [*store.rooms(), *store.scopes(), *store.history("t"), *store.due(START, START)] == []
    assert [*store.events(), *store.transcripts(), *store.notes("r")] == []
    assert store.learning("", "r") == Books().learning("", "r")
    with store.transaction("r"):
        store.room("r")
    store.scrub()
    assert store.rooms() == []


@_check
def a_room_comes_back_as_it_was_last_committed(store: Store) -> None:
    talks = {key: Conversation(thread=key or None, lines=(a_line(key or "1"),)) for key in "ba"}
    first = Room(
        name="r",
        settings=Settings(topic="ü", quiet_hours=(time(23), time(6)), arms=["an-arm"]),
        syllabus=Syllabus.of(Course(facts=(Fact(subject="a", predicate="is", object="b"),))),
        conversations={**talks, "": Conversation(windows=(a_window(START),))},
    )
    reordered = replace(first, conversations=dict(reversed(first.conversations.items())))
    for room in (first, reordered, replace(first, conversations=talks), Room(name="r")):
        _commit(store, room)
        assert (found := store.room("r")) == room
        assert found is not None
        assert list(found.conversations) == list(room.conversations)


@_check
def any_name_is_kept_apart_and_listed_in_order(store: Store) -> None:
    names = ["a", "A", "a ", "Z", "é", "%s ? '\";--", "🌱" * 512]
    for heard, name in enumerate(names):
        _commit(store, Room(name=name, heard=heard))
    assert store.rooms() == sorted(names)
    assert [store.room(name) for name in names] == [
        Room(name=name, heard=heard) for heard, name in enumerate(names)
    ]


@_check
def rooms_are_due_by_deadline_and_by_age(store: Store) -> None:
    _commit(store, Room(name="open", conversations={"": Conversation(windows=(a_window(START),))}))
    _commit(store, Room(name="old", oldest=START))
    _commit(store, Room(name="idle"))
    early = START - _TICK
    found = [store.due(now, stale) for now in (early, START) for stale in (early, START)]
    assert found == [[], ["old"], ["open"], ["old", "open"]]
    _commit(store, Room(name="open"))
    assert store.due(START, early) == []


@_check
def receipts_are_replaced_and_expire(store: Store) -> None:
    old, new = Receipt(key=b"\0old", at=START - _TICK), Receipt(key=b"new", at=START, forms=(7,))
    undated = Receipt(key=b"undated", barred=True)
    for receipt in (Receipt(key=b"new"), old, new, undated):
        _commit(store, receipt=receipt)
    _commit(store, Room(name="other"), receipt=old)
    _commit(store, erasures=(Erasure(),))
    assert store.receipt("r", old.key) == old
    _commit(store, erasures=(Erasure(before=START),))
    assert [store.receipt("r", each.key) for each in (old, new, undated)] == [None, new, undated]
    assert (store.receipt("other", old.key), store.receipt("other", new.key)) == (old, None)


@_check
def an_erasure_drops_just_the_records_that_it_reaches(store: Store) -> None:
    ana, ben = a_line("1", "ana"), a_line("2", "ben", START + DAY)
    erasures = [
        *(
            Erasure(author=author, message=id)
            for author in (None, "ana")
            for id in (None, "1", "2")
        ),
        *(Erasure(before=START + span) for span in (timedelta(), _TICK, 3 * DAY)),
        Erasure(author="1"),
    ]
    rooms = {f"r{number}": erasure for number, erasure in enumerate(erasures)}

    def records(room: str) -> tuple[Transcript | Note, ...]:
        return (
            *(a_transcript(room, f"{room}{len(x)}", x) for x in ((), (ben,), (ana, ben))),
            *(Note(room=room, matter=Matter.QUESTION, lines=(line,)) for line in (ana, ben)),
        )

    for room in rooms:
        _commit(store, Room(name=room), records=records(room))
    assert len(list(store.transcripts())) == 3 * len(rooms)
    for room, erasure in rooms.items():
        _commit(store, Room(name=room), erasures=(erasure,))
    store.scrub()
    for room, erasure in rooms.items():
        left = [record for record in records(room) if not erasure.reaches(record)]
        assert [*store.transcripts(room), *store.notes(room)] == left, erasure


@_check
def an_erasure_spares_what_its_own_commit_adds(store: Store) -> None:
    transcript = a_transcript("r", "t", (a_line("1"),))
    _commit(store, erasures=(Erasure(message="1"),), records=(transcript,))
    assert list(store.transcripts()) == [transcript]


@_check
def the_log_keeps_its_order_and_learning_is_its_fold(store: Store) -> None:
    log: list[Event] = []
    for number, room in enumerate("abab"):
        fired, scored = a_turn(room, number, scope="s" if room == "a" else "")
        _commit(store, Room(name=room), events=(fired, scored), half_life=86400.0)
        log += fired, scored
    fields = {name: getattr(scored, name) for name in Retracted.__struct_fields__}
    _commit(store, Room(name="b"), events=(Retracted(**fields),), half_life=86400.0)
    log.append(Retracted(**fields))
    assert list(store.events()) == log
    assert list(store.events("a")) == [event for event in log if event.room == "a"]
    assert store.history(scored.turn) == log[-3:]
    assert store.scopes() == ["", "s"]
    _require_folded(store, half_life=86400.0)


@_check
def a_migration_is_logged_and_moves_every_account(store: Store) -> None:
    for room in "ab":
        _commit(store, Room(name=room), events=a_turn(room, 1, scope=room))
    image = ("asker", "another", "a-proxy")
    migration = Migrated(room="", turn="", at=START, moves=((MOVE, image),))
    for moves, event in (((MOVE,), None), ((image,), migration)):
        with store.transaction(""):
            store.put_charter(
                charter := Charter(playbook="P", moves=moves, seed=2**63), event, None
            )
        assert store.charter() == charter
    assert (list(store.events("")), store.rooms()) == ([migration], ["a", "b"])
    assert list(store.learning("a", "a").room) == [image]
    _require_folded(store)


@_check
def opting_out_lasts_until_it_is_undone(store: Store) -> None:
    for out in (False, True, True, False):
        store.put_opted_out("ana", out)
        assert (store.is_opted_out("ana"), store.is_opted_out("ben")) == (out, False)


@_check
def a_transaction_that_raises_lets_go_of_its_room(store: Store) -> None:
    with pytest.raises(ZeroDivisionError), store.transaction("r"):
        raise ZeroDivisionError
    with ThreadPoolExecutor(1) as pool:
        pool.submit(_commit, store).result()
    assert store.rooms() == ["r"]


@_check
def threads_lose_no_change_and_no_reward(store: Store) -> None:
    def count(name: str) -> None:
        for _ in range(10):
            with store.transaction(name):
                heard = (store.room(name) or Room(name=name)).heard + 1
                sleep(0.001)  # Gives another thread its chance to come between.
                store.commit(Changes(room=Room(name=name, heard=heard), events=a_turn(name, heard)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, "aabb"))
    assert [store.room(name) for name in "ab"] == [Room(name=name, heard=20) for name in "ab"]
    assert len(list(store.events())) == 80
    _require_folded(store)


def _commit(store: Store, room: Room | None = None, **changes: Any) -> None:
    room = room or Room(name="r")
    with store.transaction(room.name):
        store.commit(Changes(room=room, **changes))


def _require_folded(store: Store, half_life: float | None = None) -> None:
    books = Books()
    for event in store.events():
        books.add(event, half_life)
    assert books.accounts
    for scope, room in books.accounts:
        assert store.learning(scope, room) == books.learning(scope, room)

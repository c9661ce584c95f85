"""What a room of format 1 becomes. That format had one conversation a room, and no readings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import reduce
from typing import Annotated

from msgspec import Meta, MsgspecError, Struct, field, structs

from sail_core.chat.course import Course, Fact, Syllabus
from sail_core.chat.line import Line
from sail_core.judge.engine.clock import NEVER, Clock
from sail_core.judge.engine.erasure import lines_in
from sail_core.judge.engine.events import Event, Fired
from sail_core.judge.engine.receipts import Receipt, mark, receipt_key
from sail_core.judge.engine.room import Conversation, Latch, Room, Watch, Window
from sail_core.judge.engine.settings import Settings

_KEY, _MARK = 6, 8
"""The bytes of a receipt's key, and of that key followed by the mark of a text."""


class _Seen(Struct):
    newer: bytes = b""
    older: bytes = b""
    newer_until: datetime | None = None
    older_until: datetime | None = None
    horizon: datetime | None = None


class _Fact(Fact, frozen=True, kw_only=True):
    source: Line | None = None


class _Entry(Struct):
    fact: _Fact
    heard: int
    raised: bool = False


class _Facts(Struct):
    entries: tuple[_Entry, ...] = ()


class _Watch(Struct):
    arm: str
    focus: str


class _Window(Struct, kw_only=True):
    turn: str
    scope: str
    role: str
    said: str | None
    watches: Annotated[tuple[_Watch, ...], Meta(min_length=1)]
    context: tuple[Line, ...]
    quoted: tuple[str, ...]
    thread: str | None
    fired_at: datetime
    deadline: datetime
    size: int
    message: str | None = None
    count: int = 0
    replies: tuple[Line, ...] = ()


class OldRoom(Struct, kw_only=True):
    """A room as format 1 stored it, less what can be derived again."""

    name: str
    settings: Settings | None = None
    clock: datetime = NEVER
    seen: _Seen = field(default_factory=_Seen)
    heard: int = 0
    heard_at: datetime | None = None
    since_question: int = 0
    since_reply: int = 0
    asked: int | None = None
    fires: dict[str, int] = {}
    fired_at: datetime | None = None
    last_turn: str | None = None
    day: date | None = None
    spoken_today: int = 0
    lines: tuple[Line, ...] = ()
    facts: _Facts = field(default_factory=_Facts)
    quoted: tuple[str, ...] = ()
    posted: tuple[str, ...] = ()
    window: _Window | None = None
    triggers: dict[str, str] = {}
    latches: dict[str, Latch] = {}


def upgraded(
    old: OldRoom, events: Sequence[Event], transcribed: Iterable[Line] = ()
) -> tuple[Room, list[Receipt]]:
    """A room and its receipts, given its open turn's events or more, and its transcripts' lines.

    Nothing in it has been read, so the judge reads and screens it all before its next step.
    """
    arm = next((e.arm for e in events if isinstance(e, Fired) and e.turn == old.last_turn), None)
    receipts = _receipts(old, (*transcribed, *_lines(old)))
    times = [each.at for each in receipts if each.at]
    times += [old.window.fired_at] if old.window else []
    taught = {
        Fact(subject=fact.subject, predicate=fact.predicate, object=fact.object): entry
        for entry in old.facts.entries
        if (fact := entry.fact).source is None
    }
    # Format 1 believed any time. Telling the clock the earlier ones lets it take a wrong one back.
    seen = old.seen
    known = {seen.horizon, seen.older_until, old.fired_at, *(event.at for event in events), *times}
    told = (*sorted(at for at in known if at and at < old.clock), old.clock)
    room = Room(
        name=old.name,
        settings=old.settings,
        syllabus=Syllabus.of(Course(facts=tuple(taught))),
        clock=reduce(Clock.told, told, Clock()),
        conversations={each.key: each for each in _conversations(old, arm)},
        heard=old.heard,
        fires=old.fires,
        last_turn=old.last_turn,
        day=old.day,
        spoken_today=old.spoken_today,
        quoted=old.quoted,
        raised={fact.cue: entry.heard for fact, entry in taught.items() if entry.raised},
        posted=old.posted,
        triggers=old.triggers,
        oldest=min(times, default=None),
        newest=max(times, default=None),
        # As in format 1, times that never advanced say nothing of what has come before.
        horizon=seen.horizon if seen.horizon != seen.newer_until else None,
    )
    return room, receipts


def _conversations(old: OldRoom, arm: str | None) -> Iterator[Conversation]:
    """The room's counters go to its main line. A thread counts no more than its own lines."""
    threads = [None, *(latch.cue.thread for latch in old.latches.values())]
    threads += [old.window.thread] if old.window else []
    threads += [line.thread for line in old.lines]
    for thread in reversed(dict.fromkeys(reversed(threads))):
        lines = tuple(line for line in old.lines if line.thread == thread)
        most = old.heard if thread is None or lines == old.lines else len(lines)
        window = old.window if old.window and old.window.thread == thread else None
        yield Conversation(
            thread=thread,
            lines=lines,
            since_question=min(old.since_question, most),
            since_reply=min(old.since_reply, most),
            since_asked=None if old.asked is None else old.heard - old.asked + 1,
            spoke_at=old.fired_at,
            windows=(_window(window, arm),) if window else (),
            latches={role: each for role, each in old.latches.items() if each.cue.thread == thread},
        )


def _window(old: _Window, arm: str | None) -> Window:
    """Format 1 kept no words for a held turn, so its draft is empty."""
    arms = [watch.arm for watch in old.watches]
    return Window(
        turn=old.turn,
        scope=old.scope,
        role=old.role,
        arm=arm if arm in arms else arms[0],
        held=old.said is None,
        watches=tuple(Watch(arm=w.arm, focus=w.focus, draft=old.said or "") for w in old.watches),
        context=old.context,
        quoted=old.quoted,
        opened=old.fired_at,
        deadline=old.deadline,
        room_left=old.size - old.count,
        replies=old.replies,
        message=old.message,
    )


def _lines(old: OldRoom) -> Iterator[Line]:
    for state in (*old.triggers.values(), *(latch.state for latch in old.latches.values())):
        with suppress(MsgspecError):  # Its role will report that, and start again.
            yield from lines_in(state)
    yield from (latch.cue for latch in old.latches.values())
    if old.window:
        yield from (*old.window.context, *old.window.replies)
    yield from old.lines


def _receipts(old: OldRoom, lines: Iterable[Line]) -> list[Receipt]:
    """One for each mark, and for each line that outlived its mark and can still be edited."""
    found: dict[bytes, Receipt] = {}
    seen = old.seen
    for marks, until in ((seen.older, seen.older_until), (seen.newer, seen.newer_until)):
        for at in range(0, len(marks), _MARK):
            key, form = marks[at : at + _KEY], int.from_bytes(marks[at + _KEY : at + _MARK])
            # A message that was deleted before it arrived was marked as having no text.
            first = found.get(key) or Receipt(key=key, at=until, barred=form == mark(""))
            found[key] = structs.replace(first, forms=(*first.forms, form))
    for line in lines:
        key = receipt_key(line.id)
        forms = found[key].forms if key in found else (mark(line.text),)
        found[key] = Receipt(key=key, at=line.at, author=mark(line.author), forms=forms)
    return list(found.values())

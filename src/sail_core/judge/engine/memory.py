"""What a room remembers as it listens: conversations, lines, counters, triggers and the time."""

from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from msgspec import structs

from sail_core.chat.line import Line
from sail_core.judge.engine import drawing, erasing, scoring
from sail_core.judge.engine.commands import Hear
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Fired
from sail_core.judge.engine.notes import notes_on
from sail_core.judge.engine.pacing import muted
from sail_core.judge.engine.room import (
    MAIN,
    MAX_CONVERSATIONS,
    MAX_IDS,
    MAX_LINES,
    Conversation,
    Latch,
    Room,
    Window,
)
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def attend(rules: Rules[M], state: State[M], thread: str | None) -> State[M]:
    """Make a conversation the room's latest, and if there are too many, let an old thread go."""
    key = thread or MAIN
    if next(reversed(state.room.conversations), None) == key:
        return state
    room, settings = state.room, rules.settings_of(state.room)
    others = [each for each in room.conversations.values() if each.key != key]
    while len(others) >= MAX_CONVERSATIONS:
        # The oldest thread that is neither waiting for replies nor hushed, if there is one.
        threads = (each for each in others if each.thread is not None)
        idle = min(
            threads, key=lambda each: (bool(each.windows), bool(muted(room, each, settings)))
        )
        others.remove(idle)
        for window in idle.windows:
            state = scoring.abandon(state, idle.thread, window, "interrupted")
        state = _take_notes(state, idle.lines, len(idle.lines))
    conversations = {each.key: each for each in (*others, room.conversation(thread))}
    return state.with_room(replace(state.room, conversations=conversations))


def remember(rules: Rules[M], state: State[M], message: Hear) -> State[M]:
    """Count a new message in its conversation, and keep its line if it has one."""
    room, conversation = state.room, state.room.conversation(message.thread)
    line, asks = message.line, message.asks
    if message.reply_to in room.posted:
        line, asks = structs.replace(line, to_bot=True, asks=False) if line else None, False
    lines = (*conversation.lines, line) if line else conversation.lines
    since_asked = None if conversation.since_asked is None else conversation.since_asked + 1
    conversation = replace(
        conversation,
        lines=lines[-MAX_LINES:],
        since_question=0 if asks else conversation.since_question + 1,
        since_reply=conversation.since_reply + 1,
        since_asked=1 if asks else since_asked,
        undecided=line is not None and not line.to_bot,
    )
    room = replace(
        room,
        conversations={**room.conversations, conversation.key: conversation},
        heard=room.heard + 1,
        answered=_answered(room, message),
    )
    if line is None:
        return state.with_room(_allow_for(room, lines, message))
    state = _take_notes(state.with_room(room), lines, len(lines) - MAX_LINES)
    return _advance_triggers(rules, state, line) if rules.playbook.triggers else state


def _allow_for(room: Room, lines: tuple[Line, ...], withheld: Hear) -> Room:
    """No tactic will see a withheld message, so leave alone what it may have dealt with."""
    author = withheld.delivery.author
    if withheld.retracts:
        own = [line.id for line in lines if line.author == author and line.reading.claim]
        room = replace(room, quoted=(*room.quoted, *own[-1:])[-MAX_IDS:])
    if withheld.could_answer and lines and lines[-1].asks and lines[-1].author != author:
        room = replace(room, answered=(*room.answered, lines[-1].id)[-MAX_IDS:])
    return room


def _answered(room: Room, message: Hear) -> tuple[str, ...]:
    """A reply to a message, or a word in the thread under it, answers it unless it is one's own."""
    answered = room.answered
    for id in (message.reply_to, message.thread):
        if id is not None and id not in answered:
            kept = (each for talk in room.conversations.values() for each in talk.lines)
            earlier = next((each for each in kept if each.id == id), None)
            if earlier is None or (earlier.asks and earlier.author != message.delivery.author):
                answered = (*answered, id)[-MAX_IDS:]
    return answered


def _take_notes(state: State[M], lines: tuple[Line, ...], leaving: int) -> State[M]:
    """Keep for the digest what the first few of these lines leave open."""
    name = state.room.name
    notes = [note for at in range(leaving) for note in notes_on(name, lines[at], lines[at + 1 :])]
    return replace(state, records=(*state.records, *notes)) if notes else state


def _advance_triggers(rules: Rules[M], state: State[M], line: Line) -> State[M]:
    conversation = state.room.conversation(line.thread)
    view = drawing.scene(rules, state.room, conversation)
    states, latches = dict(state.room.triggers), dict(conversation.latches)
    for role, trigger in rules.playbook.triggers.items():
        try:
            advanced = trigger.advance(trigger.load(states.pop(role, None)), line, view)
            states[role] = trigger.dump(advanced)
            if trigger.guard(advanced):
                latches[role] = Latch(state=states[role], cue=line, until=line.at + trigger.expires)
        except Exception as error:  # Its state has been dropped, so it starts again.
            state = state.failed(f"the trigger of {role}", error)
    state = state.with_room(replace(state.room, triggers=states))
    return state.with_conversation(replace(conversation, latches=latches))


def release(rules: Rules[M], state: State[M], fired: Fired) -> State[M]:
    """Unlatch a role that has fired, and tell its trigger so."""
    if (trigger := rules.playbook.triggers.get(role := fired.role)) is None:
        return state
    if trigger.fired is not None:
        states = dict(state.room.triggers)
        try:
            states[role] = trigger.dump(trigger.fired(trigger.load(states.pop(role, None))))
        except Exception as error:
            state = state.failed(f"the trigger of {role}", error)
        state = state.with_room(replace(state.room, triggers=states))
    conversation = state.room.conversation(fired.thread)
    latches = {name: latch for name, latch in conversation.latches.items() if name != role}
    return state.with_conversation(replace(conversation, latches=latches))


def drop_lapsed_latches(state: State[M]) -> State[M]:
    now = state.room.clock.trusted
    for conversation in state.room.conversations.values():
        if conversation.latches:
            alive = {role: each for role, each in conversation.latches.items() if each.until >= now}
            state = state.with_conversation(replace(conversation, latches=alive))
    return state


def set_clock(rules: Rules[M], state: State[M], at: datetime) -> State[M]:
    """Tell the room the time. If that takes a leap back, so is all that was dated by the leap."""
    room, clock = state.room, state.room.clock.told(at)
    if clock == room.clock:
        return state
    state = state.with_room(replace(room, clock=clock))
    if (now := clock.now) >= room.clock.now:
        return state
    for conversation in room.conversations.values():
        for line in conversation.lines:
            if line.at > now:  # Only a trigger knows where its state keeps times.
                state = erasing.from_triggers(rules, state, Erasure(message=line.id))
    room = replace(
        state.room,
        conversations={k: _redated(each, now) for k, each in state.room.conversations.items()},
        follow_ups=tuple(replace(each, at=min(each.at, now)) for each in room.follow_ups),
        oldest=room.oldest and min(room.oldest, now),
        newest=room.newest and min(room.newest, now),
    )
    return state.with_room(room)


def _redated(conversation: Conversation, now: datetime) -> Conversation:
    def lines(kept: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(structs.replace(line, at=min(line.at, now)) for line in kept)

    def window(old: Window) -> Window:
        ahead = old.opened - min(old.opened, now)
        return replace(
            old,
            opened=old.opened - ahead,
            deadline=old.deadline - ahead,
            context=lines(old.context),
            replies=lines(old.replies),
        )

    return replace(
        conversation,
        lines=lines(conversation.lines),
        windows=tuple(map(window, conversation.windows)),
        spoke_at=conversation.spoke_at and min(conversation.spoke_at, now),
        hushed_at=conversation.hushed_at and min(conversation.hushed_at, now),
        pushback_at=conversation.pushback_at and min(conversation.pushback_at, now),
    )

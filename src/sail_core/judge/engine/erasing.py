"""Takes text back out of a room: when asked to, when it is edited, and when it gets old."""

from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from msgspec import structs

from sail_core.chat.course import Syllabus
from sail_core.chat.line import Line
from sail_core.judge.engine import scoring
from sail_core.judge.engine.clock import NEVER, Clock
from sail_core.judge.engine.commands import Dismiss, Forget, Hear
from sail_core.judge.engine.drawing import holds
from sail_core.judge.engine.erasure import Erasure, lines_in
from sail_core.judge.engine.receipts import Receipt, receipt_key
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)

_SWEEPS = 30
"""Text is erased in batches, each of them a thirtieth of the retention early at most."""


def forget(rules: Rules[M], state: State[M], command: Forget) -> State[M]:
    """Erase what matches. Forgetting a whole room also takes its course, and restarts its clock."""
    erasure = Erasure(author=command.author, message=command.message)
    state = erase(rules, state, erasure)
    if erasure == Erasure():
        room = replace(
            state.room, conversations={}, syllabus=Syllabus(), raised={}, triggers={}, follow_ups=()
        )
        state = state.with_room(replace(room, clock=Clock()))
    if command.bar and command.message is not None:
        state = _bar(state, command.message, state.receipt.at if state.receipt else None)
    return state


def dismiss(state: State[M], command: Dismiss) -> State[M]:
    """Sign for a message without hearing it."""
    if state.receipt is not None:
        return state
    state = keep_until_expiry(_bar(state, command.message, command.at), command.at)
    return replace(state, fresh=True)


def _bar(state: State[M], message: str, at: datetime | None) -> State[M]:
    return replace(state, receipt=Receipt(key=receipt_key(message), at=at, barred=True))


def revise(rules: Rules[M], state: State[M], edit: Hear) -> State[M]:
    """Put an edited message in place of its old form, or in no place if the edit was withheld."""
    erasure, before = Erasure(author=edit.delivery.author, message=edit.delivery.id), state.room
    state = erase(rules, state, erasure)
    if (new := edit.line) is None:
        return state

    def renewed(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(
            structs.replace(
                old, text=new.text, reading=new.reading, asks=new.asks and not old.to_bot
            )
            if erasure.covers(old)
            else old
            for old in lines
        )

    for old in before.conversations.values():
        conversation = state.room.conversation(old.thread)
        replies = {window.turn: renewed(window.replies) for window in old.windows}
        windows = tuple(replace(each, replies=replies[each.turn]) for each in conversation.windows)
        conversation = replace(conversation, lines=renewed(old.lines), windows=windows)
        state = state.with_conversation(conversation)
    return state


def keep_until_expiry(state: State[M], at: datetime) -> State[M]:
    """Note that the room or its store now holds something from this time."""
    room = state.room
    oldest, newest = min(room.oldest or at, at), max(room.newest or at, at)
    return state.with_room(replace(room, oldest=oldest, newest=newest))


def expire(rules: Rules[M], state: State[M]) -> State[M]:
    """Once any text has reached its retention, erase it with all that nearly has."""
    room, now = state.room, state.room.clock.trusted
    if room.oldest is None or now - room.oldest < rules.retention:
        return state
    cutoff = now - rules.retention + rules.retention / _SWEEPS
    state = erase(rules, state, Erasure(before=cutoff))
    newest = room.newest or now  # A room that was rebuilt after damage does not know.
    oldest = cutoff if newest >= cutoff else None
    horizon = max(room.horizon or NEVER, min(cutoff, newest, room.clock.fallback or now))
    return state.with_room(replace(state.room, oldest=oldest, newest=newest, horizon=horizon))


def is_too_old(rules: Rules[M], room: Room, at: datetime) -> bool:
    """Whether a message with no receipt may have outlived its receipt, or is past its retention."""
    return at <= (room.horizon or NEVER) or room.clock.told(at).trusted - at >= rules.retention


def erase(rules: Rules[M], state: State[M], erasure: Erasure) -> State[M]:
    """Remove the covered messages, and all that was made from them, here and in the store."""
    state = from_room(rules, state, erasure)
    records = tuple(record for record in state.records if not erasure.reaches(record))
    return replace(state, records=records, erasures=(*state.erasures, erasure))


def from_room(rules: Rules[M], state: State[M], erasure: Erasure) -> State[M]:
    """Remove the covered messages from the room. An open turn that quotes one ends unscored."""

    def without(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(line for line in lines if not erasure.covers(line))

    state = from_triggers(rules, state, erasure)
    for conversation, window in tuple(state.room.windows()):
        gone = {line.id for line in window.context if erasure.covers(line)}
        if erasure == Erasure() or not gone.isdisjoint(window.quoted):
            state = scoring.abandon(state, conversation.thread, window, "erased")
        else:
            window = replace(
                window,
                context=without(window.context),
                replies=without(window.replies),
                posted=None if gone else window.posted,  # A model may have echoed the context.
            )
            state = state.with_window(conversation.thread, window.turn, window)
    for conversation in state.room.conversations.values():
        state = state.with_conversation(replace(conversation, lines=without(conversation.lines)))
    return state


def from_triggers(rules: Rules[M], state: State[M], erasure: Erasure) -> State[M]:
    """Have each trigger erase its own state, and drop any state that keeps the words regardless."""
    room = state.room
    gone = [line for c in room.conversations.values() for line in c.lines if erasure.covers(line)]

    def erased(role: str, stored: str) -> str | None:
        nonlocal state
        # A role that has left the playbook cannot say what its state holds, so that state goes.
        if (trigger := rules.playbook.triggers.get(role)) is None:
            return None
        try:
            left = trigger.erased(stored, erasure)
            kept = any(map(erasure.covers, lines_in(left))) or any(holds(left, x) for x in gone)
        except Exception as error:
            state = state.failed(f"the trigger of {role}", error)
            return None
        return None if kept else left

    states = {role: left for role, old in room.triggers.items() if (left := erased(role, old))}
    conversations = {
        key: replace(
            conversation,
            latches={
                role: latch
                for role, latch in conversation.latches.items()
                if not erasure.covers(latch.cue) and erased(role, latch.state) == latch.state
            },
        )
        for key, conversation in room.conversations.items()
    }
    return state.with_room(replace(room, triggers=states, conversations=conversations))

"""Runs commands on a stored room: load, step and commit, under that room's lock."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sail_core.chat.message import require_name
from sail_core.errors import DamagedRecordError
from sail_core.judge.engine.amending import rebuilt
from sail_core.judge.engine.commands import Command, Forget, Reread, message_of, turn_of
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.receipts import receipt_key
from sail_core.judge.engine.rereading import is_read, unread
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.judge.engine.step import step
from sail_core.judge.store import Changes, Store
from sail_core.readers.screening import screen
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def load(store: Store, name: str) -> State[M]:
    """A room as it is stored. A damaged one is rebuilt from its log, and reported."""
    require_name("room", name)
    try:
        return State(room=store.room(name) or Room(name=name))
    except DamagedRecordError as error:
        state: State[M] = rebuilt(name, list(store.events(name)))
        # This erases nothing more, but tells the store that the old record's text has gone.
        return replace(state, erasures=(Erasure(message=""),)).failed("the room's record", error)


def readings_for(rules: Rules[M], room: Room) -> Reread:
    """Read whatever a room holds that is unread. It runs the reader, so hold no lock."""
    texts = unread(rules, room)
    return Reread(readings={text: screen(rules.reader, rules.veto, text) for text in texts})


def run(store: Store, rules: Rules[M], name: str, *commands: Command) -> State[M]:
    """Apply the commands in one transaction. They may name one message and one turn in all."""
    # Forgetting must work even if the reader or the scope does not.
    forgets = bool(commands) and all(isinstance(each, Forget) for each in commands)
    reread = Reread(readings={})
    while True:
        with store.transaction(name):
            loaded: State[M] = load(store, name)
            state = (
                loaded if forgets or is_read(rules, loaded.room) else step(rules, loaded, reread)
            )
            if forgets or is_read(rules, state.room):
                if not forgets:
                    state = replace(state, learning=store.learning(rules.scope_of(name), name))
                return _step_and_commit(store, rules, loaded.room, state, commands)
        reread = readings_for(rules, state.room)


def _step_and_commit(
    store: Store, rules: Rules[M], stored: Room, state: State[M], commands: Sequence[Command]
) -> State[M]:
    receipt = None
    if message := next(filter(None, map(message_of, commands)), None):
        receipt = store.receipt(stored.name, receipt_key(message))
        state = replace(state, receipt=receipt)
    if turn := next(filter(None, map(turn_of, commands)), None):
        state = replace(state, history=(*store.history(turn), *store.events("")))
    for command in commands:
        state = step(rules, state, command)
    changes = Changes(
        room=state.room,
        # A room that was never stored has nothing to erase, and asking must not create it.
        erasures=state.erasures if state.erasures and stored != Room(name=stored.name) else (),
        receipt=None if state.receipt == receipt else state.receipt,
        records=state.records,
        events=state.events,
        half_life=rules.half_life_seconds,
    )
    if changes != Changes(room=stored, half_life=changes.half_life):
        store.commit(changes)
    return state

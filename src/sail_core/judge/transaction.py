"""Runs commands on a stored room: load, step and commit, under that room's lock."""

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
    only_forgets = bool(commands) and all(isinstance(each, Forget) for each in commands)
    message = next(filter(None, map(message_of, commands)), None)
    turn = next(filter(None, map(turn_of, commands)), None)
    reread = Reread(readings={})
    while True:
        with store.transaction(name):
            loaded: State[M] = load(store, name)
            state = loaded
            if not (only_forgets or is_read(rules, state.room)):
                state = step(rules, state, reread)
            if only_forgets or is_read(rules, state.room):
                receipt = store.receipt(name, receipt_key(message)) if message else None
                state = replace(state, receipt=receipt)
                if not only_forgets:
                    state = replace(state, learning=store.learning(rules.scope_of(name), name))
                if turn:
                    state = replace(state, history=(*store.history(turn), *store.events("")))
                for command in commands:
                    state = step(rules, state, command)
                changes = Changes(
                    room=state.room,
                    erasures=state.erasures,
                    receipt=None if state.receipt == receipt else state.receipt,
                    records=state.records,
                    events=state.events,
                    half_life=rules.half_life_seconds,
                )
                if changes != Changes(room=loaded.room, half_life=changes.half_life):
                    store.commit(changes)
                return state
        reread = readings_for(rules, state.room)

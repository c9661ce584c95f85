"""The commands by which a bot reports on its posts, and an owner sets a room up."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from typing import TypeVar

from msgspec import structs

from sail_core.chat.course import Course, Syllabus
from sail_core.judge.engine.clock import NEVER
from sail_core.judge.engine.commands import Configure, Post
from sail_core.judge.engine.events import (
    Abandoned,
    Configured,
    Event,
    Fired,
    Migrated,
    Retracted,
    Scored,
    Sent,
)
from sail_core.judge.engine.learning import learn
from sail_core.judge.engine.pacing import Silence, muted, out_of_turn
from sail_core.judge.engine.room import MAX_IDS, Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import Mode
from sail_core.judge.engine.state import State
from sail_core.judge.engine.turn import FollowUp
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)

_FOLLOW_UP_KEEPS = timedelta(hours=1)


def post(state: State[M], command: Post) -> State[M]:
    """Note the message that a turn became, so that replies to it are recognised."""
    fired, room = state.history[0], state.room
    if any(isinstance(e, Sent) and e.message == command.message for e in state.history):
        return state
    at = max(fired.at, room.clock.now, (command.at or NEVER).astimezone(UTC))
    event = Sent(room=room.name, turn=fired.turn, at=at, message=command.message)
    room = replace(room, posted=(*room.posted, command.message)[-MAX_IDS:])
    state = replace(state, room=room, events=(*state.events, event))
    for conversation, window in room.windows():
        if window.turn == fired.turn:
            window = replace(window, message=command.message, posted=command.text)
            state = state.with_window(conversation.thread, window.turn, window)
    return state


def retract(rules: Rules[M], state: State[M]) -> State[M]:
    """Unlearn a turn, once. Its window runs on: the trial counts every turn that the coin spoke."""
    fired, history, room = state.history[0], state.history, state.room
    if not isinstance(fired, Fired) or any(isinstance(event, Retracted) for event in history):
        return state
    role, rewards = fired.role, next((e.rewards for e in history if isinstance(e, Scored)), ())
    for migration in history:
        if isinstance(migration, Migrated) and migration.at >= fired.at:
            images = dict(migration.moves)
            keys = [images.get(key := (role, r.arm, r.proxy), key) for r in rewards]
            moved = zip(rewards, keys, strict=True)
            rewards = tuple(structs.replace(r, arm=key[1], proxy=key[2]) for r, key in moved)
            role = keys[0][0] if keys else role
    event = Retracted(
        room=room.name,
        turn=fired.turn,
        at=max(room.clock.now, fired.at),
        scope=fired.scope,
        role=role,
        held=fired.held,
        fired_at=next((e.fired_at for e in history if isinstance(e, Scored)), fired.at),
        rewards=rewards,
    )
    waiting = tuple(each for each in room.follow_ups if each.turn != fired.turn)
    state = replace(
        state,
        room=replace(room, follow_ups=waiting),
        learning=learn(state.learning, event, rules.half_life_seconds),
        events=(*state.events, event),
    )
    for conversation, window in room.windows():
        if window.turn == fired.turn:
            window = replace(window, retracted=True)
            state = state.with_window(conversation.thread, window.turn, window)
    return state


def hand_over(rules: Rules[M], state: State[M]) -> State[M]:
    """Give out each waiting follow-up once, unless the moment for it has gone."""
    room, settings = state.room, rules.settings_of(state.room)

    def is_welcome(follow_up: FollowUp) -> bool:
        conversation = room.conversation(follow_up.thread)
        return (
            settings.mode is Mode.LIVE
            and room.clock.now - follow_up.at <= _FOLLOW_UP_KEEPS
            and not muted(room, conversation, settings)
            and out_of_turn(room, conversation, settings.pacing) is not Silence.BACKING_OFF
        )

    welcome = tuple(filter(is_welcome, room.follow_ups))
    return replace(state, room=replace(room, follow_ups=()), follow_ups=welcome)


def configure(rules: Rules[M], state: State[M], command: Configure) -> State[M]:
    """Change a room's settings, and log that they changed."""
    room, settings = state.room, command.settings
    if settings == room.settings:
        return state
    event = Configured(
        room=room.name,
        turn="",
        at=(command.at or room.clock.now).astimezone(UTC),
        settings=settings and replace(settings, topic=None),
        new_topic=(settings or rules.settings).topic != rules.settings_of(room).topic,
    )
    return replace(state, room=replace(room, settings=settings), events=(*state.events, event))


def teach(state: State[M], course: Course) -> State[M]:
    """Replace the room's course. Its texts are read before the room's next message."""
    syllabus = Syllabus.of(course)
    return state.with_room(replace(state.room, syllabus=syllabus, raised={}, read_by=""))


def rebuilt(name: str, events: Sequence[Event]) -> State[M]:
    """A room whose record is lost, from its log: its settings and decision numbers, and no text."""
    room, open_turns = Room(name=name, oldest=NEVER), set()
    for event in events:
        if isinstance(event, Configured):
            room = replace(room, settings=event.settings)
        elif isinstance(event, Fired):
            room = replace(room, fires={**room.fires, event.role: event.number})
            open_turns.add(event.turn)
        elif isinstance(event, Scored | Abandoned | Retracted):
            open_turns.discard(event.turn)
    at = events[-1].at if events else NEVER
    lost = (Abandoned(room=name, turn=turn, at=at, cause="failed") for turn in sorted(open_turns))
    return State(room=room, events=tuple(lost))

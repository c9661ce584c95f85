"""The pure core. Each function takes a `Step` that holds the state, and returns the next one.

    message → counters, facts → fires(s) → foci → arm → spoken or held → replies → reward

Nothing here does I/O, reads a clock or draws a number that the seed does not fix.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeVar

from msgspec.structs import replace

from sail_core.chat.message import Message, require_aware, require_name
from sail_core.errors import UsageError
from sail_core.judge.engine.erasure import Erasure, Target
from sail_core.judge.engine.events import Event, Fired, Migrated, Retracted, Scored, Sent
from sail_core.judge.engine.fire import fire, guard_state, muted, out_of_turn
from sail_core.judge.engine.forgetting import erase, sweep, withdraw
from sail_core.judge.engine.hearing import hear, is_new, revise, to_line
from sail_core.judge.engine.room import MAX_IDS
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.window import abandon, close, collect
from sail_core.judge.playbook.facts import MAX_TAUGHT
from sail_core.rewards import Fact
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def observe(
    rules: Rules[M],
    step: Step[M],
    message: Message,
    *,
    live: bool = True,
    facts: Iterable[Fact] | None = None,
) -> Step[M]:
    """Take in one message. Unless it is `live`, nobody will hear a turn, so any turn is held."""
    if message.is_bot or message.private:
        return step
    if not is_new(step.room, message):
        return revise(rules, step, message)

    step = tick(rules, step, message.at)
    line = to_line(step.room, message)
    step = replace(step, room=hear(rules, step.room, line, facts))
    step = collect(rules, step, line)

    room = step.room
    settings = room.settings or rules.settings
    if line.to_bot or out_of_turn(room, settings) or muted(room, settings):
        return step
    fiber = rules.playbook.theory.firing(guard_state(room), settings.thresholds)
    if fiber is None:
        return step
    return fire(rules, step, fiber, line.thread, rules.hold if live else 1.0)


def tick(rules: Rules[M], step: Step[M], now: datetime) -> Step[M]:
    """Let time pass: a window closes, latches lapse and old text goes. Time never runs back."""
    room = step.room
    if now > room.clock:
        room = replace(room, clock=now.astimezone(UTC))
        step = replace(step, room=room)
    if room.window is not None and room.clock >= room.window.deadline:
        step = close(rules, step)
    if room.latches:
        alive = {role: latch for role, latch in room.latches.items() if latch.until >= room.clock}
        step = step.with_room(latches=alive)
    if room.sweep is not None and room.clock >= room.sweep:
        step = sweep(rules, step)
    return step


def invite(
    rules: Rules[M], step: Step[M], now: datetime, role: str | None, thread: str | None
) -> Step[M]:
    """Take a turn now, whatever the pacing and the guards, in the first role that has a focus."""
    theory = rules.playbook.theory
    fibers = theory.fibers if role is None else (theory.fiber(role),)
    step = tick(rules, step, now)
    if muted(step.room, step.room.settings or rules.settings):
        return step
    cleared = abandon(rules, step, "interrupted")
    for fiber in fibers:
        name = fiber.role.value
        if name in rules.playbook.triggers and name not in step.room.latches:
            continue  # An extension's tactics expect the state that tripped its trigger.
        if (invited := fire(rules, cleared, fiber, thread, 0.0)).turn is not None:
            return invited
    return step


def sent(
    rules: Rules[M], step: Step[M], history: Sequence[Event], id: str, at: datetime | None
) -> Step[M]:
    """Note the message that a turn became. `history` is that turn's events so far."""
    require_name("id", id)
    if at is not None:
        require_aware("at", at)
    if any(isinstance(event, Sent) and event.message == id for event in history):
        return step
    room, turn = step.room, history[0].turn
    at = history[0].at if at is None else max(at.astimezone(UTC), history[0].at)
    window = room.window
    if window is not None and window.turn == turn:
        # What people wrote while the bot was still composing is no reply to it.
        replies = tuple(line for line in window.replies if line.at >= at)
        window = replace(
            window,
            message=id,
            opened=at,
            deadline=at + (window.deadline - window.opened),
            count=window.count - (len(window.replies) - len(replies)),
            replies=replies,
        )
    step = step.with_room(window=window, posted=(*room.posted, id)[-MAX_IDS:])
    return step.record(rules, Sent(room=room.name, turn=turn, at=max(at, room.clock), message=id))


def retract(
    rules: Rules[M], step: Step[M], history: Sequence[Event], migrations: Sequence[Event] = ()
) -> Step[M]:
    """Unlearn a turn, once. `step.learning` must be that of the scope in which it fired."""
    fired, room = history[0], step.room
    if not isinstance(fired, Fired) or any(isinstance(event, Retracted) for event in history):
        return step
    role, rewards = fired.role, next((e.rewards for e in history if isinstance(e, Scored)), ())
    for migration in migrations:
        if isinstance(migration, Migrated) and migration.at >= fired.at:
            images = dict(migration.moves)
            keys = [images.get(key := (role, r.arm, r.proxy), key) for r in rewards]
            moved = zip(rewards, keys, strict=True)
            rewards = tuple(replace(r, arm=arm, proxy=proxy) for r, (_, arm, proxy) in moved)
            role = keys[0][0] if keys else role
    if room.window is not None and room.window.turn == fired.turn:
        step = step.with_room(window=None)
    event = Retracted(
        room=room.name,
        turn=fired.turn,
        at=room.clock,
        scope=fired.scope,
        role=role,
        held=fired.held,
        fired_at=fired.at,
        rewards=rewards,
    )
    return step.record(rules, event)


def configure(step: Step[M], settings: Settings | None) -> Step[M]:
    """Give the room settings of its own, or with `None` take them away."""
    if not isinstance(settings, Settings | None):
        raise UsageError(f"settings must be a Settings, not {settings!r}")
    return step.with_room(settings=settings)


def teach(rules: Rules[M], step: Step[M], facts: Sequence[Fact]) -> Step[M]:
    """Add a lesson's key points to the room's facts."""
    if len(facts) > MAX_TAUGHT or not all(isinstance(fact, Fact) for fact in facts):
        raise UsageError(f"a room's key points must be at most {MAX_TAUGHT} Facts")
    store = step.room.facts
    for fact in facts:
        store = store.add(fact, step.room.heard, rules.playbook.signals)
    return step.with_room(facts=store)


def forget(rules: Rules[M], step: Step[M], target: Target) -> Step[M]:
    """Erase the room's messages that match. An id alone may be another room's, and bars nothing."""
    if target.message is not None and target.room is not None and target.author is None:
        return withdraw(rules, step, target.message)
    return erase(rules, step, Erasure(author=target.author, message=target.message))

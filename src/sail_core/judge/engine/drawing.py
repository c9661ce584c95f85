"""From "this role wants to speak" to a decision: what each arm would say, the draw and the coin."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec
import numpy as np

from sail_core.bandit import CustomPolicy, checked_chances, checked_pick, record_of
from sail_core.chat.line import Line
from sail_core.judge.engine.erasure import lines_in
from sail_core.judge.engine.events import Fired, Option
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.pacing import guard_state, in_lull
from sail_core.judge.engine.room import Conversation, Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import Mode
from sail_core.judge.playbook.draft import Draft, draft
from sail_core.judge.playbook.scene import Scene
from sail_core.theory import AnyMove, Fiber

M = TypeVar("M", bound=AnyMove)

DEFAULT_HOLD = 0.5
_MANY_ROOMS = 10
_SPARSE = 100
"""A room with more messages than this for each turn holds fewer of its turns."""
_QUOTABLE = 8
"""A shorter text can turn up inside a focus by chance."""


@dataclass(frozen=True, kw_only=True)
class Offer(Generic[M]):
    """A move that has found something to be about."""

    move: M
    focus: str
    """As JSON."""
    sources: tuple[Line, ...]
    about: str | None
    draft: Draft


def scene(
    rules: Rules[M],
    room: Room,
    conversation: Conversation,
    role: str | None = None,
    *,
    invited: bool = False,
) -> Scene:
    """What a role may see: one conversation, and the message that a thread began under."""
    settings, lines = rules.settings_of(room), conversation.lines
    if conversation.thread is not None:
        root = (line for line in room.conversation(None).lines if line.id == conversation.thread)
        lines = (*root, *lines)
    latch = conversation.latches.get(role) if role else None
    return Scene(
        now=room.clock.now,
        today=settings.day(room.clock.now),
        cue=latch.cue if latch else lines[-1] if lines else None,
        lines=lines,
        quoted=room.quoted,
        answered=room.answered,
        raised=room.raised,
        syllabus=room.syllabus,
        subject=room.topic,
        heard=room.heard,
        invited=invited,
        quiet=not invited and in_lull(room, conversation, settings.pacing),
        latched=latch.state if latch else None,
    )


def candidates(rules: Rules[M], room: Room, conversation: Conversation, fiber: Fiber[M]) -> list[M]:
    """The moves that this fire may play. A schedule cannot stall on an arm that the room bars."""
    settings = rules.settings_of(room)
    due = fiber.candidates(guard_state(room, conversation), settings.thresholds)
    return list(filter(settings.allows, due)) or list(filter(settings.allows, fiber.moves))


def offer(rules: Rules[M], room: Room, view: Scene, move: M) -> Offer[M] | None:
    """What a move would say now, if anything. This runs a role's own code, which may raise."""
    tactic, role = rules.playbook.tactics[move], move.role.value
    if (focus := tactic.find(view)) is None:
        return None
    variant = rules.random("phrasing", room.name, role, room.fires.get(role, 0) + 1)
    if (words := draft(tactic, focus, view, variant)) is None:
        return None
    stored = msgspec.json.encode(focus).decode()
    # A role might hold someone's words without saying so. Forgetting has to reach those too.
    seen = (*view.lines, *lines_in(view.latched)) if view.latched else view.lines
    unlisted = {line.id: line for line in seen if line not in focus.sources and holds(stored, line)}
    return Offer(
        move=move,
        focus=stored,
        sources=(*focus.sources, *unlisted.values()),
        about=focus.sources[0].id if tactic.cites and focus.sources else None,
        draft=words,
    )


def holds(stored: str, line: Line) -> bool:
    """Whether some JSON has a line's words in it."""
    parts = (line.text, line.reading.claim, line.reading.question)
    texts = (part for part in parts if part and len(part) >= _QUOTABLE)
    return any(msgspec.json.encode(text).decode()[1:-1] in stored for text in texts)


def chance_of_holding(
    rules: Rules[M], room: Room, learning: Learning, *, live: bool, invited: bool
) -> float:
    """The chance is fixed before the coin is tossed, and is logged with the turn."""
    settings = rules.settings_of(room)
    if not live or settings.mode is Mode.SHADOW:
        return 1.0
    if invited:
        return 0.0
    if (chosen := rules.hold if settings.hold is None else settings.hold) is not None:
        return float(chosen)
    if room.day is not None:
        # Where moments to speak are rare, a held one is not soon made up for.
        is_sparse = room.heard > _SPARSE * sum(room.fires.values())
        return DEFAULT_HOLD / 3 if is_sparse else DEFAULT_HOLD
    # Someone's first try must not meet silence. But where there are many short rooms, nearly every
    # turn is its room's first, and the trial would never start.
    is_established = any(account.rooms >= _MANY_ROOMS for account in learning.scope.values())
    return DEFAULT_HOLD / 2 if is_established else 0.0


def draw(
    rules: Rules[M],
    room: Room,
    learning: Learning,
    fiber: Fiber[M],
    offers: list[Offer[M]],
    *,
    thread: str | None,
    hold: float,
) -> tuple[Fired, Offer[M]]:
    """Choose among the offers, and toss the coin. Each has a random stream of its own."""
    role, now = fiber.role.value, room.clock.now
    number = room.fires.get(role, 0) + 1
    beliefs = [rules.belief(learning, each.move, now) for each in offers]
    rng = np.random.default_rng(rules.random("draw", room.name, role, number))
    chosen = offers[checked_pick(rules.policy, beliefs, rng)]
    policy = record_of(rules.policy)
    fired: Fired = Fired(
        room=room.name,
        turn=f"t{rules.random('id', room.name, role, number):016x}",
        at=now,
        scope=rules.scope_of(room.name),
        role=role,
        arm=chosen.move.arm.value,
        number=number,
        options=tuple(
            Option(arm=each.move.arm.value, proxy=rules.key(each.move)[2], belief=belief)
            for each, belief in zip(offers, beliefs, strict=True)
        ),
        policy=policy,
        chances=(
            checked_chances(rules.policy, beliefs) if isinstance(policy, CustomPolicy) else None
        ),
        scheduled=chosen.move in fiber.scheduled,
        held=rules.random("hold", room.name, role, number) < hold * 2**64,
        hold=hold,
        half_life=rules.half_life_seconds,
        about=chosen.about,
        thread=thread,
    )
    return fired, chosen

"""From "this role fires" to a turn: find foci, draw an arm, and speak or hold."""

from enum import Enum
from typing import TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from sail_core.errors import UsageError
from sail_core.judge.engine.events import Fired, Option
from sail_core.judge.engine.room import MAX_IDS, Room, Watch, Window
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.engine.settings import Mode, Settings
from sail_core.judge.engine.turn import Turn
from sail_core.judge.engine.window import time_limit
from sail_core.judge.playbook.scene import Scene
from sail_core.rewards import Focus, Line
from sail_core.theory import AnyMove, Fiber, Role, RoomState

M = TypeVar("M", bound=AnyMove)

_CONTEXT = 4
_ASKER = Role.ASKER.value


class Silence(Enum):
    """Why the judge is not speaking."""

    PAUSED = "the room is paused"
    QUIET_HOURS = "it is the room's quiet hours"
    DAILY_CAP = "today's cap on turns is reached"
    TURN_OPEN = "its last turn is still collecting replies"
    COOLDOWN = "it is cooling down after its last turn"
    JUST_ASKED = "someone has just asked a question"
    NO_GUARD = "no role's guard holds"
    NO_FOCUS = "a role wants to speak, but has found nothing to speak about"


def muted(room: Room, settings: Settings) -> Silence | None:
    """The owner's reasons for silence, which even an invitation respects."""
    if settings.mode is Mode.PAUSED:
        return Silence.PAUSED
    if settings.is_quiet(room.clock):
        return Silence.QUIET_HOURS
    if settings.daily_cap is not None and _spoken_today(room, settings) >= settings.daily_cap:
        return Silence.DAILY_CAP
    return None


def out_of_turn(room: Room, settings: Settings) -> Silence | None:
    """The reasons of pacing for which the guards are not consulted."""
    pacing = settings.pacing
    if room.window is not None:
        return Silence.TURN_OPEN
    if room.fired_at is not None and (
        room.since_reply < pacing.cooldown_messages or room.clock - room.fired_at < pacing.cooldown
    ):
        return Silence.COOLDOWN
    if room.asked is not None and room.heard - room.asked < pacing.after_question:
        return Silence.JUST_ASKED
    return None


def guard_state(room: Room) -> RoomState:
    """The room as the theory sees it, at the fire that is being decided."""
    return RoomState(
        msgs_since_question=room.since_question,
        msgs_since_reply=room.since_reply,
        asker_fire_count=room.fires.get(_ASKER, 0) + 1,
        triggered=frozenset(room.latches),
    )


def scene(
    rules: Rules[M], room: Room, thread: str | None, cue: Line | None, latched: str | None = None
) -> Scene:
    """One conversation of the room. A thread's first message may be outside the thread."""
    lines = tuple([line for line in room.lines if line.thread == thread or line.id == thread])
    fresh = {line.id for line in lines}.difference(room.quoted)
    return Scene(
        now=room.clock,
        cue=cue,
        lines=lines,
        claims=tuple([claim for claim in room.claims if claim.line.id in fresh]),
        quoted=room.quoted,
        facts=room.facts,
        topic=(room.settings or rules.settings).topic,
        heard=room.heard,
        signals=rules.playbook.signals,
        latched=latched,
    )


def find_foci(
    rules: Rules[M], room: Room, fiber: Fiber[M], thread: str | None
) -> tuple[Scene, dict[M, Focus]]:
    """What each of the role's candidate moves would be about, for those that find something."""
    if latch := room.latches.get(fiber.role.value):
        view = scene(rules, room, latch.cue.thread, latch.cue, latch.state)
    else:
        cue = next((line for line in reversed(room.lines) if line.thread == thread), None)
        view = scene(rules, room, thread, cue)
    limits = (room.settings or rules.settings).thresholds
    foci: dict[M, Focus] = {}
    for move in fiber.candidates(guard_state(room), limits):
        tactic = rules.playbook.tactics[move]
        if (focus := tactic.find(view)) is not None and tactic.phrasing.suited(focus):
            foci[move] = focus
    return view, foci


def fire(
    rules: Rules[M], step: Step[M], fiber: Fiber[M], thread: str | None, hold: float
) -> Step[M]:
    """Take a turn in this role. If no move finds a focus, wait, and reset nothing."""
    room, playbook, role = step.room, rules.playbook, fiber.role.value
    view, foci = find_foci(rules, room, fiber, thread)
    if not foci:
        return step
    settings = room.settings or rules.settings
    if not isinstance(scope := rules.scope(room.name), str):
        raise UsageError(f"scope must give a str, and gave {scope!r} for {room.name!r}")
    number = room.fires.get(role, 0) + 1
    hold = 1.0 if settings.mode is Mode.SHADOW else float(hold)
    held = rules.random("hold", room.name, role, number) < hold * 2**64

    options = {
        move: Option(
            arm=move.arm.value,
            proxy=playbook.key(move)[2],
            belief=rules.belief(step.learning, move, room.clock),
        )
        for move in foci
    }
    rng = np.random.default_rng(rules.random("draw", room.name, role, number))
    move = list(foci)[rules.policy.pick([option.belief for option in options.values()], rng)]
    focus, tactic = foci[move], playbook.tactics[move]
    fired = Fired(
        room=room.name,
        turn=f"t{rules.random('id', room.name, role, number):016x}",
        at=room.clock,
        scope=scope,
        role=role,
        arm=move.arm.value,
        number=number,
        options=tuple(options.values()),
        policy=rules.policy,
        scheduled=move in fiber.scheduled,
        held=held,
        hold=hold,
        half_life=rules.half_life_seconds,
        about=focus.sources[0].id if tactic.cites and focus.sources else None,
        thread=view.cue.thread if view.cue else thread,
    )

    recent = [line for line in view.lines[-_CONTEXT:] if not line.to_bot]
    text = tactic.phrasing.text(focus, rules.random("phrasing", room.name, role, number))
    turn = Turn.of(fired, move, text=text, prompt=tactic.phrasing.prompt(text, recent))

    quoted = {line.id: line for each in foci.values() for line in each.sources}
    context = {**quoted, **{line.id: line for line in recent}}
    window = Window(
        turn=fired.turn,
        scope=fired.scope,
        role=role,
        said=None if held else text,
        watches=tuple(
            Watch(
                arm=option.arm, proxy=option.proxy, focus=msgspec.json.encode(foci[each]).decode()
            )
            for each, option in options.items()
            if held or each == move
        ),
        context=tuple(sorted(context.values(), key=lambda line: line.at)),
        quoted=tuple(quoted),
        thread=fired.thread,
        fired_at=room.clock,
        opened=room.clock,
        deadline=room.clock + time_limit(settings.pacing, view.lines),
        size=settings.pacing.window,
    )
    return replace(
        step.record(rules, fired), room=_after(rules, room, turn, focus, window), turn=turn
    )


def _after(rules: Rules[M], room: Room, turn: Turn[M], focus: Focus, window: Window) -> Room:
    """The counters move alike whether the turn is spoken or held."""
    role, settings = turn.fired.role, room.settings or rules.settings
    triggers = room.triggers
    if (trigger := rules.playbook.triggers.get(role)) and trigger.fired:
        triggers = {**triggers, role: trigger.dump(trigger.fired(trigger.load(triggers.get(role))))}
    return replace(
        room,
        since_question=0 if role == _ASKER else room.since_question,
        since_reply=0,
        fires={**room.fires, role: turn.fired.number},
        fired_at=room.clock,
        last_turn=turn.id,
        day=settings.day(room.clock),
        spoken_today=_spoken_today(room, settings) + (not turn.fired.held),
        facts=room.facts.raised(turn.text, room.heard),
        quoted=(*room.quoted, *(line.id for line in focus.sources))[-MAX_IDS:],
        window=window,
        triggers=triggers,
        latches={name: latch for name, latch in room.latches.items() if name != role},
    )


def _spoken_today(room: Room, settings: Settings) -> int:
    return room.spoken_today if room.day == settings.day(room.clock) else 0

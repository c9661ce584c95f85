"""Takes text back out of a room: when asked to, when it is edited, and when it gets old."""

from typing import TypeVar

from msgspec.structs import replace

from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.engine.window import abandon
from sail_core.judge.playbook.facts import FactStore
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def erase(rules: Rules[M], step: Step[M], erasure: Erasure) -> Step[M]:
    """Remove the covered messages and all that was made from their words. Counts are kept."""
    gone = erasure.covers
    if erasure == Erasure():
        step = abandon(rules, step, "erased").with_room(facts=FactStore(), triggers={}, latches={})
    if (window := step.room.window) is not None:
        if any(gone(line) and line.id in window.quoted for line in window.context):
            step = abandon(rules, step, "erased")
        else:
            context = tuple(line for line in window.context if not gone(line))
            replies = tuple(line for line in window.replies if not gone(line))
            step = step.with_room(window=replace(window, context=context, replies=replies))

    room, triggers = step.room, rules.playbook.triggers
    # A role that has left the playbook cannot say what its state holds, so that state goes.
    states = {
        role: triggers[role].erased(state, erasure)
        for role, state in room.triggers.items()
        if role in triggers
    }
    latches = {
        role: latch
        for role, latch in room.latches.items()
        if role in triggers
        and not gone(latch.cue)
        and triggers[role].erased(latch.state, erasure) == latch.state
    }
    step = step.with_room(
        lines=tuple(line for line in room.lines if not gone(line)),
        claims=tuple(claim for claim in room.claims if not gone(claim.line)),
        facts=room.facts.without(gone, rules.playbook.signals),
        triggers=states,
        latches=latches,
    )
    return replace(
        step,
        transcripts=tuple(t for t in step.transcripts if not any(map(gone, t.lines))),
        erasures=(*step.erasures, erasure),
    )


def withdraw(rules: Rules[M], step: Step[M], message: str) -> Step[M]:
    """Erase one message. If it has not arrived yet, it will be ignored when it does."""
    if not step.room.seen.has(message):
        step = step.with_room(seen=step.room.seen.add(message, ""))
    return erase(rules, step, Erasure(message=message))


def sweep(rules: Rules[M], step: Step[M]) -> Step[M]:
    """Erase what would pass its retention before the next sweep."""
    room = step.room
    following = room.clock + rules.sweep_interval
    cutoff = following - rules.retention
    text_remains = room.heard_at is not None and room.heard_at >= cutoff
    step = erase(rules, step, Erasure(before=cutoff))
    return step.with_room(sweep=following if text_remains else None)

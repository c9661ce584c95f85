"""Runs a window's proxies, or ends it without them."""

from dataclasses import replace
from enum import Enum
from typing import TypeVar

from sail_core.judge.engine.events import Abandoned, Cause, Reward, Transcript
from sail_core.judge.engine.room import Watch, Window
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.rewards import Score
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


class _Why(Enum):
    PUSHBACK = "someone asked the bot to stop"


def rewards(
    rules: Rules[M], state: State[M], thread: str | None, window: Window
) -> tuple[State[M], dict[str, Reward]]:
    """Each scored arm's reward. An arm whose proxy raises, or has left the playbook, gets none."""
    lines = (*state.room.conversation(thread).lines, *window.context, *window.replies)
    # Someone who is alone can play for any reward, so what they do teaches no other room.
    in_company = len({line.author for line in lines}) > 1
    found = {}
    for watch in _scored(window):
        try:
            move = rules.playbook.theory.decode(window.role, watch.arm)
            score = (
                Score(value=0, reason=_Why.PUSHBACK)
                if window.pushback
                else rules.playbook.tactics[move].proxy.rate(
                    watch.focus, window.replies, draft=watch.draft
                )
            )
            key = rules.key(move)
            has_room = state.learning.may_share(
                key, held=window.held, now=window.opened, half_life=rules.half_life_seconds
            )
            found[watch.arm] = Reward(
                arm=watch.arm,
                proxy=key[2],
                value=float(score.value),
                reason=score.why,
                messages=tuple(line.id for line in score.evidence),
                shared=in_company and has_room,
            )
        except Exception as error:
            state = state.failed(f"the proxy of {watch.arm}", error)
    return state, found


def transcript(room: str, window: Window) -> Transcript:
    """The words of a window that has closed."""
    return Transcript(
        room=room,
        turn=window.turn,
        at=window.opened,
        said=None if window.held else window.posted or window.draft,
        draft=window.draft,
        context=window.context,
        foci={watch.arm: watch.focus for watch in _scored(window)},
        replies=window.replies,
    )


def abandon(state: State[M], thread: str | None, window: Window, cause: Cause) -> State[M]:
    """End a window without learning from it."""
    room = state.room
    event = Abandoned(room=room.name, turn=window.turn, at=room.clock.now, cause=cause)
    return replace(state, events=(*state.events, event)).with_window(thread, window.turn, None)


def _scored(window: Window) -> list[Watch]:
    return [watch for watch in window.watches if window.held or watch.arm == window.arm]

"""Runs a window's proxies, or ends it without them."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum
from typing import TypeVar

from msgspec import structs

from sail_core.chat.line import Line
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
            reward = _best(rules, window, watch, window.replies)
        except Exception as error:
            state = state.failed(f"the proxy of {watch.arm}", error)
            continue
        has_room = state.learning.may_share(
            (window.role, reward.arm, reward.proxy),
            reward.value,
            held=window.held,
            now=window.opened,
            half_life=rules.half_life_seconds,
        )
        found[watch.arm] = structs.replace(reward, shared=in_company and has_room)
    return state, found


def grade_now(rules: Rules[M], window: Window, reply: Line) -> Window:
    """Credit a reply that may not be kept. The screen doubts many harmless ones, to be safe."""
    graded = {}
    for watch in _scored(window):
        with suppress(Exception):  # A proxy that raises is reported when the window closes.
            before = _best(rules, window, watch, window.replies)
            after = _best(rules, window, watch, (*window.replies, reply))
            if after.value > before.value:
                graded[watch.arm] = replace(watch, earned=after)
    return replace(window, watches=tuple(graded.get(each.arm, each) for each in window.watches))


def _best(rules: Rules[M], window: Window, watch: Watch, replies: tuple[Line, ...]) -> Reward:
    move = rules.playbook.theory.decode(window.role, watch.arm)
    if window.pushback:
        score = Score(value=0, reason=_Why.PUSHBACK)
    else:
        score = rules.playbook.tactics[move].proxy.rate(watch.focus, replies, draft=watch.draft)
        if watch.earned is not None and watch.earned.value > score.value:
            return watch.earned
    return Reward(
        arm=watch.arm,
        proxy=rules.key(move)[2],
        value=float(score.value),
        reason=score.why,
        messages=tuple(line.id for line in score.evidence),
    )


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

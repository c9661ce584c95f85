"""An open turn: which messages are replies to it, when it ends, and what it then teaches."""

from datetime import timedelta
from itertools import pairwise
from typing import Literal, TypeVar

from msgspec import ValidationError
from msgspec.structs import replace

from sail_core.judge.engine.events import Abandoned, Reward, Scored, Transcript
from sail_core.judge.engine.room import Window
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.engine.settings import Pacing
from sail_core.rewards import Line
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)

_SHORTEST, _LONGEST = timedelta(minutes=10), timedelta(days=1)


def time_limit(pacing: Pacing, lines: tuple[Line, ...]) -> timedelta:
    """Four times what a window's worth of messages usually takes in this conversation."""
    if pacing.window_time is not None:
        return pacing.window_time
    gaps = sorted(later.at - earlier.at for earlier, later in pairwise(lines))
    usual = min(gaps[len(gaps) // 2], _LONGEST) if gaps else timedelta()
    return min(max(4 * pacing.window * usual, _SHORTEST), _LONGEST)


def collect(rules: Rules[M], step: Step[M], line: Line) -> Step[M]:
    """Add a message to the open window, if it is part of that conversation."""
    window = step.room.window
    if window is None or not _belongs(window, line):
        return step
    # A late delivery fills a place, but what was written before the turn is no reply to it.
    replies = (*window.replies, line) if line.at >= window.opened else window.replies
    step = step.with_room(window=replace(window, count=window.count + 1, replies=replies))
    return close(rules, step) if window.count + 1 >= window.size else step


def _belongs(window: Window, line: Line) -> bool:
    answers_bot = window.message is not None and window.message in (line.reply_to, line.thread)
    return line.thread == window.thread or answers_bot or line.thread in window.quoted


def close(rules: Rules[M], step: Step[M]) -> Step[M]:
    """Score the open window with each of its proxies, and learn from that."""
    room, playbook = step.room, rules.playbook
    window = room.window
    if window is None:
        return step
    rewards = []
    for watch in window.watches:
        proxy = playbook.proxies.get((window.role, watch.arm, watch.proxy))
        if proxy is None:
            return abandon(rules, step, "proxy-changed")
        try:
            score = proxy.rate(watch.focus, window.replies, playbook.signals, said=window.said)
        except ValidationError:  # Its type of focus has changed since the turn fired.
            return abandon(rules, step, "proxy-changed")
        rewards.append(
            Reward(
                arm=watch.arm,
                proxy=watch.proxy,
                value=float(score.value),
                reason=score.why,
                messages=tuple(line.id for line in score.evidence),
            )
        )
    scored = Scored(
        room=room.name,
        turn=window.turn,
        at=min(room.clock, window.deadline),
        scope=window.scope,
        role=window.role,
        held=window.said is None,
        fired_at=window.fired_at,
        rewards=tuple(rewards),
        replies=len(window.replies),
    )
    transcript = Transcript(
        room=room.name,
        turn=window.turn,
        at=window.fired_at,
        said=window.said,
        context=window.context,
        foci={watch.arm: watch.focus for watch in window.watches},
        replies=window.replies,
    )
    step = replace(step, transcripts=(*step.transcripts, transcript))
    return step.record(rules, scored).with_room(window=None)


def abandon(
    rules: Rules[M], step: Step[M], cause: Literal["erased", "interrupted", "proxy-changed"]
) -> Step[M]:
    """End the open window, if there is one, without learning from it."""
    room = step.room
    if room.window is None:
        return step
    event = Abandoned(room=room.name, turn=room.window.turn, at=room.clock, cause=cause)
    return step.record(rules, event).with_room(window=None)

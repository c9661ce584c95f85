"""When the judge keeps silent, and which roles want to speak when it need not."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum
from itertools import pairwise
from typing import TypeVar

from sail_core.judge.engine.room import Conversation, Room
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.settings import Mode, Pacing, Settings
from sail_core.theory import AnyMove, Fiber, Role, RoomState

M = TypeVar("M", bound=AnyMove)

_SHORTEST_WINDOW, _LONGEST_WINDOW = timedelta(minutes=10), timedelta(days=1)


class Silence(Enum):
    """Why the judge is not speaking."""

    PAUSED = "the room is paused"
    QUIET_HOURS = "it is the room's quiet hours"
    DAILY_CAP = "today's cap on turns is reached"
    WRONG_TIME = "the latest time that it was given is years ahead"
    HUSHED = "this is not the moment for a teaching move"
    BACKING_OFF = "someone asked it to stop"
    TURN_OPEN = "its last turn is still collecting replies"
    COOLDOWN = "it is cooling down after its last turn"
    JUST_ASKED = "someone has just asked a question"
    NO_GUARD = "no role's guard holds"
    NO_FOCUS = "a role wants to speak, but has found nothing to speak about"


def muted(room: Room, conversation: Conversation, settings: Settings) -> Silence | None:
    """The reasons for silence that even an invitation respects."""
    now = room.clock.now
    if settings.mode is Mode.PAUSED:
        return Silence.PAUSED
    if room.clock.trusted != now:
        return Silence.WRONG_TIME
    if settings.is_quiet(now):
        return Silence.QUIET_HOURS
    if _within(settings.pacing.hush, conversation.hushed_at, now):
        return Silence.HUSHED
    return None


def capped(room: Room, settings: Settings) -> Silence | None:
    """Whether the room has had all of today's turns."""
    full = settings.daily_cap is not None and spoken_today(room, settings) >= settings.daily_cap
    return Silence.DAILY_CAP if full else None


def out_of_turn(room: Room, conversation: Conversation, pacing: Pacing) -> Silence | None:
    """The reasons of pacing for which the guards are not consulted."""
    now = room.clock.now
    # In a lull no more messages are coming, so there is no point in waiting for them.
    waiting = not in_lull(room, conversation, pacing)
    if _within(pacing.back_off, conversation.pushback_at, now):
        return Silence.BACKING_OFF
    if conversation.windows:
        return Silence.TURN_OPEN
    if conversation.spoke_at is not None and (
        _within(pacing.cooldown, conversation.spoke_at, now)
        or conversation.since_reply < (pacing.cooldown_messages if waiting else 1)
    ):
        return Silence.COOLDOWN
    asked = conversation.since_asked
    if waiting and asked is not None and asked < pacing.after_question:
        return Silence.JUST_ASKED
    return None


def silence(room: Room, conversation: Conversation, settings: Settings) -> Silence | None:
    """Why the judge may not take a turn of its own accord, if it may not."""
    return (
        muted(room, conversation, settings)
        or capped(room, settings)
        or out_of_turn(room, conversation, settings.pacing)
    )


def in_lull(room: Room, conversation: Conversation, pacing: Pacing) -> bool:
    """Whether the conversation has gone quiet since the judge last considered speaking in it."""
    if conversation.undecided or not conversation.lines:
        return False
    return room.clock.now - conversation.lines[-1].at >= pacing.quiet


def guard_state(room: Room, conversation: Conversation) -> RoomState:
    """A conversation as the theory sees it, at the fire that is being decided."""
    return RoomState(
        msgs_since_question=conversation.since_question,
        msgs_since_reply=conversation.since_reply,
        asker_fire_count=room.fires.get(Role.ASKER.value, 0) + 1,
        triggered=frozenset(conversation.latches),
    )


def wanting(rules: Rules[M], room: Room, conversation: Conversation) -> Iterator[Fiber[M]]:
    """The role whose guard holds, and then the role that is next if that one has nothing to say."""
    settings, theory = rules.settings_of(room), rules.playbook.theory
    state, limits = guard_state(room, conversation), settings.thresholds
    if in_lull(room, conversation, settings.pacing):
        # The silence stands in for the messages that the driver would otherwise wait for.
        state = replace(state, msgs_since_question=0, msgs_since_reply=limits.speak_every)
    if (first := theory.firing(state, limits)) is None:
        return
    yield first
    if state.triggered:
        # A role that passes is treated as if it had just spoken, which lets in those under it.
        passed = RoomState(
            asker_fire_count=state.asker_fire_count, triggered=state.triggered - {first.role.value}
        )
        if (second := theory.firing(passed, limits)) is not None and second is not first:
            yield second


def window_time(conversation: Conversation, pacing: Pacing) -> timedelta:
    """Four times what a window's worth of messages usually takes in this conversation."""
    if pacing.window_time is not None:
        return pacing.window_time
    gaps = sorted(later.at - earlier.at for earlier, later in pairwise(conversation.lines))
    usual = min(gaps[len(gaps) // 2], _LONGEST_WINDOW) if gaps else timedelta()
    return min(max(4 * pacing.window * usual, _SHORTEST_WINDOW), _LONGEST_WINDOW)


def spoken_today(room: Room, settings: Settings) -> int:
    return room.spoken_today if room.day == settings.day(room.clock.now) else 0


def _within(span: timedelta, since: datetime | None, now: datetime) -> bool:
    return since is not None and now - since < span

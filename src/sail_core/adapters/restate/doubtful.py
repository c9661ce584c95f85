"""Lets a doubtful message earn its reward without its reading passing through Restate's log.

The step function grades such a reply from its reading, and then drops it. But a reading has the
stems of a text's words. So the client grades it against the open windows, and sends the grades.
"""

from dataclasses import replace

from sail_core.adapters.restate.wire import Grades
from sail_core.judge import Rules
from sail_core.judge.engine.commands import Hear
from sail_core.judge.engine.room import Conversation, Room, Watch
from sail_core.judge.engine.state import State
from sail_core.judge.engine.step import collect
from sail_core.theory import AnyMove


def open_windows(room: Room) -> Room:
    """A room with nothing but its windows, each with a place to spare so that it stays open."""
    conversations = {
        key: Conversation(
            thread=each.thread,
            windows=tuple(replace(w, room_left=w.room_left + 1) for w in each.windows),
        )
        for key, each in room.conversations.items()
        if each.windows
    }
    return Room(name=room.name, conversations=conversations)


def grades(rules: Rules[AnyMove], windows: Room, message: Hear) -> Grades:
    """What each of the `open_windows` has earned, once it has had this message."""
    return {
        window.turn: {watch.arm: watch.earned for watch in window.watches if watch.earned}
        for _, window in collect(rules, State(room=windows), message).room.windows()
        if message.delivery.at < window.deadline
    }


def credited(room: Room, earned: Grades) -> Room:
    """The room with those grades in its windows."""

    def best(watch: Watch, turn: str) -> Watch:
        rewards = filter(None, (watch.earned, earned.get(turn, {}).get(watch.arm)))
        return replace(watch, earned=max(rewards, key=lambda each: each.value, default=None))

    state: State[AnyMove] = State(room=room)
    for conversation, window in room.windows():
        graded = replace(window, watches=tuple(best(each, window.turn) for each in window.watches))
        state = state.with_window(conversation.thread, window.turn, graded)
    return state.room

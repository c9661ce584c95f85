"""Gives readings to what a room holds that its reader has not read.

That is a new course or topic, and everything if the room was stored under another reader. The step
function runs no model, so a shell asks what is `unread`, reads it outside the lock, and sends the
readings back in a `Reread` command.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from msgspec import MsgspecError, structs

from sail_core.chat.course import Topic
from sail_core.chat.line import Line
from sail_core.chat.reading import Reading
from sail_core.judge.engine import erasing
from sail_core.judge.engine.erasure import Erasure, lines_in, with_lines
from sail_core.judge.engine.foci import with_material
from sail_core.judge.engine.room import Conversation, Room, Window
from sail_core.judge.engine.rules import Rules
from sail_core.judge.engine.state import State
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


def is_read(rules: Rules[M], room: Room) -> bool:
    """Whether the room is ready for the step function."""
    topic = room.topic and room.topic.name
    return room.read_by == rules.reader.name and topic == rules.settings_of(room).topic


def unread(rules: Rules[M], room: Room) -> set[str]:
    """The texts that need reading."""
    name, topic = rules.reader.name, rules.settings_of(room).topic
    texts = {line.text for line in _lines(room) if line.reading.reader != name}
    texts.update(text for text, reading in room.syllabus.texts() if reading.reader != name)

    def note(text: str, old: Reading) -> Reading:
        if old.reader != name:
            texts.add(text)
        return old

    for _, window in room.windows():
        for watch in window.watches:
            _with_material(watch.focus, note)
    if topic and not (room.topic and (room.topic.name, room.topic.reading.reader) == (topic, name)):
        texts.add(topic)
    return texts


def reread(rules: Rules[M], state: State[M], readings: Mapping[str, Reading]) -> State[M]:
    """Take in the readings, and drop each message that no longer passes the screen."""
    if not unread(rules, state.room) <= readings.keys():
        return state  # The room changed while they were being made.
    withheld = {text for text, reading in readings.items() if reading.withheld}
    for id in {line.id for line in _lines(state.room) if line.text in withheld}:
        state = erasing.from_room(rules, state, Erasure(message=id))

    def read(text: str, old: Reading) -> Reading:
        # What is still withheld here is the owner's own material, which is not screened.
        return structs.replace(readings[text], withheld=None) if text in readings else old

    def line(old: Line) -> Line:
        return structs.replace(old, reading=read(old.text, old.reading))

    def stored(json: str) -> str:
        with suppress(MsgspecError):  # If it is damaged, its role will say so and start again.
            return with_lines(json, line)
        return json

    def window(old: Window) -> Window:
        return replace(
            old,
            watches=tuple(
                replace(w, focus=_with_material(stored(w.focus), read)) for w in old.watches
            ),
            context=tuple(map(line, old.context)),
            replies=tuple(map(line, old.replies)),
        )

    def conversation(old: Conversation) -> Conversation:
        return replace(
            old,
            lines=tuple(map(line, old.lines)),
            windows=tuple(map(window, old.windows)),
            latches={
                role: replace(latch, cue=line(latch.cue), state=stored(latch.state))
                for role, latch in old.latches.items()
            },
        )

    room, name = state.room, rules.settings_of(state.room).topic
    known = room.topic.reading if room.topic else Reading()
    return state.with_room(
        replace(
            room,
            read_by=rules.reader.name,
            topic=None if name is None else Topic(name=name, reading=read(name, known)),
            syllabus=room.syllabus.read(read),
            conversations={key: conversation(each) for key, each in room.conversations.items()},
            triggers={role: stored(json) for role, json in room.triggers.items()},
        )
    )


def _with_material(focus: str, read: Callable[[str, Reading], Reading]) -> str:
    with suppress(MsgspecError):
        return with_material(focus, read)
    return focus


def _lines(room: Room) -> Iterator[Line]:
    stored = list(room.triggers.values())
    for conversation in room.conversations.values():
        yield from conversation.lines
        for latch in conversation.latches.values():
            yield latch.cue
            stored.append(latch.state)
        for window in conversation.windows:
            yield from (*window.context, *window.replies)
            stored.extend(watch.focus for watch in window.watches)
    for json in stored:
        with suppress(MsgspecError):
            yield from lines_in(json)

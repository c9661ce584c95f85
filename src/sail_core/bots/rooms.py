"""Which rooms are the bot's, and what it does to them in the store. These calls all block."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sail_core.bots.connector import Deleted, Moved
from sail_core.bots.jobs import Say
from sail_core.chat.line import Line
from sail_core.chat.message import Message
from sail_core.judge import Judge, Mode
from sail_core.judge.engine import pacing
from sail_core.judge.engine.clock import NEVER
from sail_core.judge.engine.events import Configured
from sail_core.judge.engine.receipts import Receipt, receipt_key
from sail_core.judge.engine.room import Room, Window
from sail_core.judge.engine.turn import Turn
from sail_core.judge.transaction import load
from sail_core.theory import AnyMove

STALE = timedelta(minutes=5)
"""A message this old was written while the bot was away, and the room has moved on."""


class Rooms:
    """A judge's rooms. One is switched on when it has settings of its own."""

    def __init__(self, judge: Judge[Any]) -> None:
        self.judge = judge
        self._since: dict[str, datetime] = {}

    def hear(self, message: Message, now: datetime) -> bool:
        """Take in a message, and say whether its room is switched on."""
        judge = self.judge
        if not judge.is_configured(message.room):
            return False
        if message.at < self._on_since(message.room):
            pass  # Matrix sends a room's history again after every restart.
        elif judge.is_opted_out(message.author):
            judge.dismiss(message)  # Or it could be heard in that history, after they opt in.
        elif now - message.at > STALE:
            judge.catch_up([message])
        else:
            judge.hear(message)
        return True

    def switch(self, room: str, mode: Mode | None, at: datetime) -> None:
        """Set a room's mode. `None` switches it off, and erases its messages and course."""
        settings = None if mode is None else replace(self.judge.settings(room), mode=mode)
        self.judge.configure(room, settings, at=at)
        self.recheck(room)
        if mode is None:
            self.judge.forget(room=room)

    def back_out(self, room: str, at: datetime) -> None:
        """Switch off a room that could not be told that it was on. It keeps any course."""
        self.judge.configure(room, None, at=at)
        self.recheck(room)
        self.wipe(room)

    def recheck(self, room: str) -> None:
        """Note that a room may have been switched, perhaps by another replica."""
        self._since.pop(room, None)

    def move(self, moved: Moved, now: datetime) -> None:
        """Carry a room's settings and course to its new id. Its messages' ids do not carry over."""
        judge = self.judge
        if judge.is_configured(moved.was):
            if not judge.is_configured(moved.room):
                judge.teach(moved.room, judge.course(moved.was))
                # Backdated, since the first messages under the new id were sent before now.
                judge.configure(moved.room, judge.settings(moved.was), at=now - STALE)
            self.switch(moved.was, None, now)

    def is_kept(self, room: str) -> bool:
        """Whether the store may hold any of a room's text."""
        record = self._record(room)
        return record.settings is not None or record.heard > 0

    def receipt(self, room: str, message: str) -> Receipt | None:
        return self.judge.store.receipt(room, receipt_key(message))

    def delete(self, deleted: Deleted, now: datetime) -> None:
        if deleted.message is not None:
            self.judge.forget(room=deleted.room, message=deleted.message)
        elif deleted.thread is not None:
            self._erase(deleted.room, lambda line: line.thread == deleted.thread)
        else:
            self.switch(deleted.room, None, now)

    def delete_edits(self, room: str, author: str | None, before: datetime) -> None:
        """Erase each message that a deleted edit may have changed, as it no longer says which."""

        def is_suspect(line: Line) -> bool:
            mine = author in (None, line.author) and line.at <= before
            return mine and (receipt := self.receipt(room, line.id)) is not None and receipt.edited

        self._erase(room, is_suspect)

    def wipe(self, room: str) -> None:
        if self.is_kept(room):
            course = self.judge.course(room)
            self.judge.forget(room=room)
            self.judge.teach(room, course)

    def to_say(self, turn: Turn[AnyMove] | None, now: datetime) -> Say | None:
        """The job of posting a turn. Make it at once, before anything can be erased."""
        if turn is None:
            return None
        window = _window(self._record(turn.room), turn)
        context = len(window.context) if window else -1
        return Say(turn=turn, text=turn.text, decided=now, context=context)

    def standing_text(self, say: Say) -> str | None:
        """What to post for a turn, or `None` if something since its decision rules it out."""
        turn, room = say.turn, self._record(say.turn.room)
        window = _window(room, turn)  # Erasing or editing what a turn quotes ends its window.
        if window is None or not self.may_speak(turn.room, turn.thread):
            return None
        return say.text if len(window.context) == say.context else turn.text

    def may_speak(self, room: str, thread: str | None) -> bool:
        record = self._record(room)
        if (settings := record.settings) is None or settings.mode is not Mode.LIVE:
            return False
        return not pacing.muted(record, record.conversation(thread), settings)

    def _record(self, room: str) -> Room:
        return load(self.judge.store, room).room

    def _on_since(self, room: str) -> datetime:
        if room not in self._since:
            since = None
            for event in self.judge.store.events(room):
                if isinstance(event, Configured):
                    since = None if event.settings is None else since or event.at
            self._since[room] = since or NEVER
        return self._since[room]

    def _erase(self, room: str, matches: Callable[[Line], bool]) -> None:
        for id in {line.id for line in self._lines(room) if matches(line)}:
            self.judge.forget(room=room, message=id)

    def _lines(self, room: str) -> Iterator[Line]:
        """Every line that is kept for a room."""
        store = self.judge.store
        for conversation in self._record(room).conversations.values():
            yield from conversation.lines
            for window in conversation.windows:
                yield from window.context + window.replies
        for transcript in store.transcripts(room):
            yield from transcript.lines
        for note in store.notes(room):
            yield from note.lines


def _window(room: Room, turn: Turn[AnyMove]) -> Window | None:
    return next((window for _, window in room.windows() if window.turn == turn.id), None)

"""Everything that the bot sends to a service, and what it does when that fails."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import Protocol, TypeVar

from sail_core.bots import wording
from sail_core.bots.connector import (
    CannotPostError,
    Connector,
)
from sail_core.bots.jobs import Alert, Job, Say
from sail_core.bots.options import Choices, Incident, cause, log
from sail_core.bots.rooms import STALE, Rooms
from sail_core.bots.worker import Worker
from sail_core.chat.message import Message
from sail_core.judge import Mode

T = TypeVar("T")

_TIMEOUT = 30
"""Seconds to wait for a service. Some clients would retry for ever, and hold up the room."""

_MAX_FAILURES = 3


class Schedule(Protocol):
    """What a job needs of the runner."""

    closing: bool
    now: Callable[[], datetime]

    def queue(self, room: str, job: Job) -> None: ...

    def is_mid_sentence(self, room: str, thread: str | None) -> bool: ...

    def must_wait(self, room: str) -> bool: ...


class Speaker:
    """Posts through a connector."""

    def __init__(
        self, connector: Connector, choices: Choices, schedule: Schedule, rooms: Rooms, call: Worker
    ) -> None:
        self._connector, self._choices, self._schedule = connector, choices, schedule
        self._rooms, self._call = rooms, call
        self._failures: Counter[str] = Counter()

    async def word(self, say: Say) -> None:
        """Have the voice word a turn, and queue it behind whatever has happened in the meantime."""
        voice, room = self._choices.voice, say.turn.room
        try:
            # A prompt shows the chat to a model, which a waiting deletion or opt-out may forbid.
            if voice is not None and not self._schedule.must_wait(room):
                say = replace(say, text=await asyncio.to_thread(voice.say, say.turn))
        finally:
            self._schedule.queue(room, say)

    async def say(self, say: Say) -> None:
        """Post a turn and report that, retract it, or wait for an erasure that may rule it out."""
        turn, room, schedule = say.turn, say.turn.room, self._schedule
        in_time = schedule.now() - say.decided <= STALE and not schedule.closing
        waited, text = schedule.must_wait(room), None
        if in_time and not waited:
            text = await self._call(self._rooms.standing_text, say)
        # Nothing is awaited between this second look and the post, so nothing can slip in.
        if in_time and (waited or schedule.must_wait(room)):
            await asyncio.sleep(0.02)
            schedule.queue(room, say)
        elif text is not None and (id := await self.post(room, turn.thread, text, turn=True)):
            await self._call(
                self._rooms.judge.sent, turn, id=id, at=self._schedule.now(), text=text
            )
        else:
            await self._call(self._rooms.judge.retract, turn)

    async def post(
        self, room: str, thread: str | None, text: str, *, turn: bool = False
    ) -> str | None:
        """Post some text and return its id. If turns cannot be posted, pause the room."""
        try:
            id = await soon(self._connector.post(room, thread, text))
        except Exception as error:
            log.warning("a post in room %r failed: %s", room, cause(error))
            self._choices.report(Incident(room=room, kind="unposted"))
            if turn:
                self._failures[room] += 1
                # One locked thread says nothing about the rest of its room.
                refused = isinstance(error, CannotPostError) and thread is None
                if refused or self._failures[room] >= _MAX_FAILURES:
                    await self._give_up(room)
            return None
        del self._failures[room]
        return id

    async def _give_up(self, room: str) -> None:
        await self._call(self._rooms.switch, room, Mode.PAUSED, self._schedule.now())
        self._choices.report(Incident(room=room, kind="paused"))
        on = wording.typed(self._choices.prefix, "on")
        self.alert(room, f"I cannot post in room `{room}`, so I am paused there until {on}.")

    async def whisper(self, asked: Message, text: str) -> str:
        """Answer in private, and return what to tell the room."""
        try:
            await soon(self._connector.whisper(asked.room, asked.author, text))
        except Exception as error:
            log.warning("a private message failed: %s", cause(error))
            return "I could not send you that in private. Open a direct chat with me, and ask here."
        return "I have sent you that in private."

    def alert(self, about: str, text: str) -> None:
        """Tell staff something about a room, and never in that room."""
        log.warning("%s", text)
        if (place := self._choices.concerns) is not None and place != about:
            self._schedule.queue(place, Alert(text=text))


async def ask(what: str, request: Awaitable[T]) -> T | None:
    """The service's answer, or `None` if it gives none."""
    try:
        return await soon(request)
    except Exception as error:
        log.error("asking the service for %s failed: %s", what, cause(error))
        return None


async def soon(request: Awaitable[T]) -> T:
    async with asyncio.timeout(_TIMEOUT):
        return await request

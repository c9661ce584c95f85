"""The calls of `Judge`, made asynchronously through Restate's ingress."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from enum import Enum
from typing import Any, Generic, TypeVar

import httpx2
import msgspec
import restate
from restate.client_types import HttpError, RestateClient

from sail_core.adapters.restate import commands as do
from sail_core.chat.message import require_aware, require_name
from sail_core.errors import StoreError, UsageError
from sail_core.judge import Event, Message, Playbook, Settings, Turn
from sail_core.judge.engine.erasure import Target
from sail_core.judge.engine.hearing import readable
from sail_core.judge.engine.learning import Learning, decode_learning
from sail_core.rewards import Fact
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)

_AT_ONCE = 32
_JSON = {"content-type": "application/json"}


class RestateJudge(Generic[M]):
    """Each method does what `Judge`'s does. A call waits while a worker is down, and then ends."""

    def __init__(self, client: RestateClient, playbook: Playbook[M]) -> None:
        self._client = client
        self.playbook = playbook

    async def observe(self, message: Message) -> Turn[M] | None:
        return await self._hear(message, live=True)

    async def catch_up(self, messages: Iterable[Message]) -> None:
        for message in messages:
            await self._hear(message, live=False)

    async def invite(
        self, room: str, now: datetime, *, role: Enum | None = None, thread: str | None = None
    ) -> Turn[M] | None:
        require_aware("now", now)
        return await self._apply(room, do.Invite(now, role.value if role else None, thread))

    async def sent(self, turn: Turn[AnyMove], *, id: str, at: datetime | None = None) -> None:
        await self._apply(turn.room, do.MarkSent(turn.id, id, at))

    async def retract(self, turn: Turn[AnyMove]) -> None:
        await self._apply(turn.room, do.Retract(turn.id))

    async def tick(self, now: datetime) -> None:
        require_aware("now", now)
        await self._apply_everywhere(do.Tick(now))

    async def configure(self, room: str, settings: Settings | None) -> None:
        await self._apply(room, do.Configure(settings))

    async def teach(self, room: str, facts: Iterable[Fact]) -> None:
        await self._apply(room, do.Teach(tuple(facts)))

    async def forget(
        self, *, author: str | None = None, message: str | None = None, room: str | None = None
    ) -> None:
        command = do.Forget(Target(author=author, message=message, room=room))
        await (self._apply_everywhere(command) if room is None else self._apply(room, command))

    async def events(self, room: str) -> list[Event]:
        require_name("room", room)
        return msgspec.json.decode(await self._call(do.ROOM, "events", room), type=list[Event])

    async def learning(self, scope: str = "") -> Learning:
        """A scope's tallies, by role, arm and proxy."""
        return decode_learning(await self._call(do.LEARNING, "get", do.scope_key(scope)))

    async def _hear(self, message: Message, *, live: bool) -> Turn[M] | None:
        if message.is_bot or message.private:
            return None  # It would change nothing, and must not reach Restate's log.
        cut = replace(message, text=readable(message.text))
        return await self._apply(message.room, do.Observe(cut, live))

    async def _apply(self, room: str, command: do.Command) -> Turn[M] | None:
        require_name("room", room)
        reply = await self._call(do.ROOM, "apply", room, command)
        speech: do.Speech | None = msgspec.json.decode(reply, type=do.Speech | None)
        if speech is None:
            return None
        move = self.playbook.theory.decode(speech.fired.role, speech.fired.arm)
        return Turn.of(speech.fired, move, text=speech.text, prompt=speech.prompt)

    async def _apply_everywhere(self, command: do.Command) -> None:
        rooms = msgspec.json.decode(await self._call(do.DIRECTORY, "rooms", "all"), type=list[str])
        for start in range(0, len(rooms), _AT_ONCE):
            batch = rooms[start : start + _AT_ONCE]
            await asyncio.gather(*(self._apply(room, command) for room in batch))

    async def _call(self, service: str, handler: str, key: str, body: Any = None) -> bytes:
        encoded = msgspec.json.encode(body)
        try:
            return await self._client.generic_call(service, handler, encoded, key, headers=_JSON)
        except HttpError as error:
            kind = UsageError if error.status_code == 400 else StoreError
            raise kind(f"Restate answered {error}: {error.body}") from error
        except httpx2.TransportError as error:
            raise StoreError(f"Restate cannot be reached: {error!r}") from error


@asynccontextmanager
async def connect(
    ingress: str, playbook: Playbook[M], *, headers: Mapping[str, str] | None = None
) -> AsyncIterator[RestateJudge[M]]:
    """A judge whose workers are registered with the Restate server at this URL."""
    async with restate.create_client(ingress, dict(headers or {})) as client:
        yield RestateJudge(client, playbook)

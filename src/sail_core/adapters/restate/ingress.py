"""Calls to the objects on Restate, each with a time limit and one of our errors if it fails."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

import httpx2
import msgspec
from restate.client_types import HttpError, RestateClient

from sail_core.adapters.restate import wire
from sail_core.chat.message import require_name
from sail_core.errors import StoreError, UsageError
from sail_core.judge import Event, Failed
from sail_core.judge.engine.commands import Command
from sail_core.judge.reporting import report

T = TypeVar("T")

_AT_ONCE = 32
_JSON = {"content-type": "application/json"}
_LONGEST_WAIT = 10**6


class Ingress:
    """The way in to a Restate server."""

    def __init__(
        self,
        client: RestateClient,
        timeout: float,
        on_event: Callable[[Event | Failed], object] | None,
    ) -> None:
        if not isinstance(timeout, int | float) or not 0 < timeout <= _LONGEST_WAIT:
            raise UsageError(f"timeout must be from 0 to {_LONGEST_WAIT} seconds, not {timeout!r}")
        self._client, self._timeout, self._on_event = client, timeout, on_event

    async def apply(
        self, room: str, *commands: Command, grades: wire.Grades | None = None
    ) -> wire.Reply:
        until = datetime.now(UTC) + timedelta(seconds=self._timeout)
        request = wire.Request(commands=commands, until=until, grades=grades or {})
        reply: wire.Reply = await self.call(wire.ROOM, "apply", room, request, wire.Reply)
        report(reply.events, reply.failures, self._on_event)
        return reply

    async def apply_everywhere(self, *commands: Command) -> list[wire.Reply]:
        """A failure in one room must not keep text alive in the others, so it is raised last."""
        rooms = await self.call(wire.DIRECTORY, "rooms", wire.EVERYONE, None, list[str])
        slots = asyncio.Semaphore(_AT_ONCE)

        async def apply(room: str) -> wire.Reply:
            async with slots:
                return await self.apply(room, *commands)

        replies = []
        for result in await asyncio.gather(*map(apply, rooms), return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            replies.append(result)
        return replies

    async def look(self, room: str, query: wire.Query, kind: type[T]) -> T:
        found: T = await self.call(wire.ROOM, "look", room, query, kind)
        return found

    async def call(self, service: str, handler: str, key: str, body: object, kind: Any) -> Any:
        if service == wire.ROOM:
            require_name("room", key)
        encoded = msgspec.json.encode(body)
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._client.generic_call(
                    service, handler, encoded, key, headers=_JSON
                )
            return msgspec.json.decode(reply, type=kind)
        except TimeoutError:
            raise StoreError(
                f"no worker answered within {self._timeout:g} seconds; if Restate received the "
                "call, it will run when one does"
            ) from None
        except HttpError as error:
            failure = UsageError if error.status_code == 400 else StoreError
            raise failure(f"Restate answered {error}: {error.body}") from error
        except httpx2.TransportError as error:
            raise StoreError(f"Restate cannot be reached: {error!r}") from error
        except msgspec.DecodeError as error:
            raise StoreError(f"the answer is not from a worker of this version: {error}") from error

"""The calls of `Judge`, made asynchronously through Restate's ingress."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
from enum import Enum
from typing import Generic, TypeVar

import restate
from msgspec.structs import replace

from sail_core.adapters.restate import doubtful, wire
from sail_core.adapters.restate.ingress import Ingress
from sail_core.adapters.restate.scopes import Pairs
from sail_core.chat.course import Course, Fact
from sail_core.chat.message import require_aware
from sail_core.chat.reading import Withheld
from sail_core.errors import UsageError
from sail_core.judge import (
    Digest,
    Event,
    Explanation,
    Failed,
    FollowUp,
    Message,
    Playbook,
    Rules,
    Settings,
    Transcript,
    Turn,
    requests,
)
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.turn import spoken
from sail_core.judge.listening import Heard, listen, run_awaiting
from sail_core.readers import Reader, default_reader
from sail_core.readers.screening import Veto
from sail_core.theory import AnyMove

M = TypeVar("M", bound=AnyMove)


class RestateJudge(Generic[M]):
    """Each method does what `Judge`'s does. `connect` makes one.

    A message is read here, so the words of one that is withheld are never sent to Restate.
    """

    def __init__(
        self,
        ingress: Ingress,
        rules: Rules[M],
        on_concern: Callable[[str, str, Withheld], object] | None,
    ) -> None:
        self._ingress, self._rules, self.on_concern = ingress, rules, on_concern
        self.playbook = rules.playbook

    async def observe(self, message: Message) -> Turn[M] | None:
        return spoken((await self._hear(message, live=True)).turn)

    async def hear(self, message: Message) -> bool:
        return (await self._hear(message, live=None)).fresh

    async def decide(
        self, room: str, *, thread: str | None = None, now: datetime | None = None
    ) -> Turn[M] | None:
        reply = await self._ingress.apply(room, requests.decision(thread, now))
        return spoken(self._turn(reply))

    async def catch_up(self, messages: Iterable[Message]) -> None:
        for message in messages:
            await self._hear(message, live=False)

    async def invite(
        self, room: str, now: datetime, *, role: Enum | None = None, thread: str | None = None
    ) -> Turn[M] | None:
        reply = await self._ingress.apply(room, requests.invitation(now, role, thread))
        return spoken(self._turn(reply))

    async def sent(
        self, turn: Turn[AnyMove], *, id: str, at: datetime | None = None, text: str | None = None
    ) -> None:
        room, text = _room_of(turn), None if text == turn.text else text
        command = await asyncio.to_thread(requests.posting, self._rules, turn.id, id, at, text)
        await self._ingress.apply(room, command)

    async def retract(self, turn: Turn[AnyMove]) -> None:
        await self._ingress.apply(_room_of(turn), c.Retract(turn=turn.id))

    async def tick(self, now: datetime) -> list[FollowUp]:
        require_aware("now", now)
        replies = await self._ingress.apply_everywhere(c.Tick(now=now), c.Collect())
        return [follow_up for reply in replies for follow_up in reply.follow_ups]

    async def configure(
        self, room: str, settings: Settings | None, *, at: datetime | None = None
    ) -> None:
        await self._ingress.apply(room, requests.configuration(self._rules, settings, at))

    async def teach(self, room: str, facts: Course | Iterable[Fact]) -> None:
        await self._ingress.apply(room, requests.teaching(facts))

    async def forget(
        self, *, author: str | None = None, message: str | None = None, room: str | None = None
    ) -> None:
        command = requests.forgetting(author=author, message=message, room=room)
        if room is None:
            await self._ingress.apply_everywhere(command)
        else:
            await self._ingress.apply(room, command)

    async def opt_out(self, author: str) -> None:
        await self._ingress.call(wire.PERSON, "put", requests.person(author), True, None)
        await self.forget(author=author)

    async def opt_in(self, author: str) -> None:
        await self._ingress.call(wire.PERSON, "put", requests.person(author), False, None)

    async def is_opted_out(self, author: str) -> bool:
        return bool(
            await self._ingress.call(wire.PERSON, "get", requests.person(author), None, bool)
        )

    async def explain(self, room: str) -> Explanation:
        return await self._ingress.look(room, wire.Query(view="explanation"), Explanation)

    async def digest(self, room: str, *, since: datetime | None = None) -> Digest:
        if since is not None:
            require_aware("since", since)
        return await self._ingress.look(room, wire.Query(view="digest", since=since), Digest)

    async def events(self, room: str) -> list[Event]:
        return list(await self._ingress.call(wire.ROOM, "events", room, None, list[Event]))

    async def transcripts(self, room: str) -> list[Transcript]:
        """The words of a room's scored turns, for `Log(events, transcripts)`."""
        return await self._ingress.look(room, wire.Query(view="transcripts"), list[Transcript])

    async def learning(self, scope: str = "", room: str | None = None) -> Learning:
        """The accounts of a scope, and those of one room in it, by role, arm and proxy."""
        await self._ingress.call(wire.DIRECTORY, "admit", wire.EVERYONE, None, object)
        key, kind = wire.scope_key(scope), tuple[Pairs, Pairs]
        common, own = await self._ingress.call(wire.LEARNING, "get", key, room, kind)
        return Learning(scope=dict(common), room=dict(own))

    async def _hear(self, message: Message, *, live: bool | None) -> Heard:
        return await run_awaiting(listen(self, self._take_in, message, live=live))

    async def _take_in(self, message: Message, *then: c.Command) -> Heard:
        hear = await asyncio.to_thread(requests.hearing, self._rules, message)
        grades = None
        if hear.wordless is not None:
            windows = await self._ingress.look(message.room, wire.Query(view="windows"), Room)
            grades, hear = doubtful.grades(self._rules, windows, hear), replace(hear, wordless=None)
        reply = await self._ingress.apply(message.room, hear, *then, grades=grades)
        return Heard(reply.fresh, self._turn(reply), reply.concern)

    def _turn(self, reply: wire.Reply) -> Turn[M] | None:
        if (speech := reply.speech) is None:
            return None
        fired = speech.fired
        move = self.playbook.theory.decode(fired.role, fired.arm)
        return Turn.of(fired, move, speech.draft, passes=self._rules.passes)


def _room_of(turn: Turn[AnyMove]) -> str:
    if not isinstance(turn, Turn):
        raise UsageError(f"expected a Turn, which says what room it is in, and not {turn!r}")
    return turn.room


@asynccontextmanager
async def connect(
    ingress: str,
    playbook: Playbook[M],
    *,
    headers: Mapping[str, str] | None = None,
    timeout: float = 60.0,
    reader: Reader | None = None,
    veto: Veto | None = None,
    on_concern: Callable[[str, str, Withheld], object] | None = None,
    on_event: Callable[[Event | Failed], object] | None = None,
) -> AsyncIterator[RestateJudge[M]]:
    """A judge whose workers are registered with the Restate server at this URL.

    A call waits `timeout` seconds for a worker. The other options are those of `Judge`, and the
    playbook, reader and veto should be the ones in the workers' rules.
    """
    requests.require_callback("on_concern", on_concern)
    requests.require_callback("on_event", on_event)
    reader = await asyncio.to_thread(default_reader) if reader is None else reader
    rules = Rules(playbook=playbook, seed=0, reader=reader, veto=veto)  # Only workers draw.
    async with restate.create_client(ingress, dict(headers or {})) as client:
        yield RestateJudge(Ingress(client, timeout, on_event), rules, on_concern)

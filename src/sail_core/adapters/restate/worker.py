"""A virtual object for each room and each scope. Restate does all the locking and recovery."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, assert_never

import msgspec
import restate
from restate import ObjectContext, ObjectSharedContext
from restate.serde import BytesSerde

from sail_core.adapters.restate import commands as do
from sail_core.errors import UsageError
from sail_core.judge import Event, Retracted, Rules, Scored
from sail_core.judge.engine import step as core
from sail_core.judge.engine.events import Lesson
from sail_core.judge.engine.learning import decode_learning, encode_learning, learn
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.rules import Step
from sail_core.theory import AnyMove

_BYTES = BytesSerde()
_RAW: dict[str, Any] = {"input_serde": _BYTES, "output_serde": _BYTES}
_History = list[tuple[int, Event]]
_encode = msgspec.json.encode


def worker(rules: Rules[AnyMove], *, identity_keys: Sequence[str] = ()) -> Any:
    """The ASGI app to serve and register with Restate. Give every worker the same `rules`."""
    objects = [_rooms(rules), _learning(rules), _directory()]
    return restate.app(objects, identity_keys=list(identity_keys))


def _rooms(rules: Rules[AnyMove]) -> restate.VirtualObject:
    # A journal holds the message that was sent, so none is kept once its call has ended.
    rooms = restate.VirtualObject(
        do.ROOM, state_preload=["room", "logged"], journal_retention=timedelta()
    )

    @rooms.handler(**_RAW)
    async def apply(ctx: ObjectContext, body: bytes) -> bytes:
        try:
            command = msgspec.json.decode(body, type=do.Command)
        except msgspec.DecodeError as error:
            raise restate.TerminalError(f"not a command: {error}", 400) from error
        stored = await ctx.get("room", _BYTES)
        room = msgspec.json.decode(stored, type=Room) if stored else Room(name=ctx.key())
        turn = command.turn if isinstance(command, do.MarkSent | do.Retract) else None
        history = [event for _, event in await _history(ctx, turn)] if turn else []

        # Only a draw reads what has been learned. The step is pure, so it can be tried without
        # that first, which spares most messages a call to the object that all rooms share.
        step = _step(rules, Step(room, {}), command, history)
        if step.turn is not None:
            tallies = await ctx.generic_call(
                do.LEARNING, "get", b"", do.scope_key(step.turn.fired.scope)
            )
            step = _step(rules, Step(room, decode_learning(tallies)), command, history)

        if step.room != room:
            if not stored:
                await ctx.generic_call(do.DIRECTORY, "add", room.name.encode(), "all")
            ctx.set("room", _encode(step.room), _BYTES)
        for event in step.events:
            await _log(ctx, event)
            if isinstance(event, Lesson):
                await ctx.generic_call(
                    do.LEARNING, "teach", _encode(event), do.scope_key(event.scope)
                )
        if step.turn is None or step.turn.fired.held:
            return b"null"
        return _encode(do.Speech(step.turn.fired, step.turn.text, step.turn.prompt))

    @rooms.handler(kind="shared", state_preload=True, **_RAW)
    async def events(ctx: ObjectSharedContext, body: bytes) -> bytes:
        turns = [key[5:] for key in await ctx.state_keys() if key.startswith("turn/")]
        entries = [entry for turn in turns for entry in await _history(ctx, turn)]
        return _encode([event for _, event in sorted(entries)])

    return rooms


def _step(
    rules: Rules[AnyMove], start: Step[AnyMove], command: do.Command, history: list[Event]
) -> Step[AnyMove]:
    try:
        match command:
            case do.Observe(message, live):
                return core.observe(rules, start, message, live=live)
            case do.Invite(now, role, thread):
                return core.invite(rules, start, now, role, thread)
            case do.Tick(now):
                return core.tick(rules, start, now)
            case do.MarkSent(turn) | do.Retract(turn) if not history:
                raise UsageError(f"this room has no turn {turn!r}")
            case do.MarkSent(_, id, at):
                return core.sent(rules, start, history, id, at)
            case do.Retract():
                return core.retract(rules, start, history)
            case do.Configure(settings):
                return core.configure(start, settings)
            case do.Teach(facts):
                return core.teach(rules, start, facts)
            case do.Forget(target):
                return core.forget(rules, start, target)
            case _:
                assert_never(command)
    except Exception as error:
        # A pure function fails the same way on every retry, and retries would block the room.
        raise restate.TerminalError(str(error) or repr(error), 400) from error


async def _history(ctx: ObjectContext | ObjectSharedContext, turn: str) -> _History:
    return msgspec.json.decode(await ctx.get(f"turn/{turn}", _BYTES) or b"[]", type=_History)


async def _log(ctx: ObjectContext, event: Event) -> None:
    position = await ctx.get("logged", type_hint=int) or 0
    history = [*await _history(ctx, event.turn), (position, event)]
    ctx.set(f"turn/{event.turn}", _encode(history), _BYTES)
    ctx.set("logged", position + 1)


def _learning(rules: Rules[AnyMove]) -> restate.VirtualObject:
    scopes = restate.VirtualObject(do.LEARNING)

    @scopes.handler(ingress_private=True, **_RAW)
    async def teach(ctx: ObjectContext, body: bytes) -> bytes:
        lesson: Event = msgspec.json.decode(body, type=Scored | Retracted)
        learning = decode_learning(await ctx.get("tallies", _BYTES) or b"[]")
        learning = learn(learning, lesson, rules.half_life_seconds)
        ctx.set("tallies", encode_learning(learning), _BYTES)
        return b"null"

    @scopes.handler(kind="shared", **_RAW)
    async def get(ctx: ObjectSharedContext, body: bytes) -> bytes:
        return await ctx.get("tallies", _BYTES) or b"[]"

    return scopes


def _directory() -> restate.VirtualObject:
    """The names of the rooms, for the commands that go to all of them."""
    directory = restate.VirtualObject(do.DIRECTORY, state_preload=False)

    @directory.handler(ingress_private=True, **_RAW)
    async def add(ctx: ObjectContext, room: bytes) -> bytes:
        ctx.set(room.decode(), True)
        return b"null"

    @directory.handler(kind="shared", **_RAW)
    async def rooms(ctx: ObjectSharedContext, body: bytes) -> bytes:
        return _encode(sorted(await ctx.state_keys()))

    return directory

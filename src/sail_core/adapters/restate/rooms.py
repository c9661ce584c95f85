"""A room as a virtual object: fetch what its commands need, run the step, and keep the changes."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial

import restate
from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace
from restate import ObjectContext, ObjectSharedContext

from sail_core.adapters.restate import doubtful, scopes, shelf, wire
from sail_core.adapters.restate.directory import MEMBERSHIP, enrol, join
from sail_core.adapters.restate.handlers import RAW, Context, final, once, parse, virtual_object
from sail_core.adapters.restate.snapshot import Snapshot
from sail_core.errors import DamagedRecordError, UsageError
from sail_core.judge import Changes, Erasure, Fired, Rules, Transcript
from sail_core.judge.digest import digest
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.events import Outcome
from sail_core.judge.engine.explanation import explain
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Arrival, Receipt, classify, receipt_key
from sail_core.judge.engine.room import Room
from sail_core.judge.playbook.draft import Draft
from sail_core.judge.transaction import load, run
from sail_core.readers.screening import screen
from sail_core.theory import AnyMove


class _Stepped(Struct, kw_only=True):
    """What the journal keeps of a step."""

    reply: wire.Reply = wire.Reply()
    room: Room | None = None
    """`None` if nothing changed."""
    erasures: tuple[Erasure, ...] = ()
    receipt: Receipt | None = None
    transcripts: tuple[Transcript, ...] = ()
    notes: tuple[Note, ...] = ()
    needs: str | None = None
    """A scope whose learning the step turned out to need. It must be run again with that."""


def rooms(rules: Rules[AnyMove]) -> restate.VirtualObject:
    """The object whose keys are the names of rooms."""
    objects = virtual_object(wire.ROOM, preload=[*shelf.PRELOADED, MEMBERSHIP])

    @objects.handler(**RAW)
    async def apply(ctx: ObjectContext, body: bytes) -> bytes:
        request: wire.Request = parse(body, wire.Request)
        snapshot = await _fetch(ctx, rules, request)
        step = partial(_step, rules, snapshot, request)
        # Most messages neither draw nor score, and are spared a call to their scope's object.
        stepped: _Stepped = await once(ctx, step, _Stepped)
        if stepped.needs is not None:
            snapshot.learned = await scopes.fetch(ctx, stepped.needs)
            stepped = await once(ctx, step, _Stepped)
        if stepped.room is not None:
            await _keep(ctx, snapshot.found, stepped.room, stepped)
        return encode(stepped.reply)

    @objects.handler(kind="shared", state_preload=True, **RAW)
    async def events(ctx: ObjectSharedContext, body: bytes) -> bytes:
        return encode(await shelf.events(ctx))

    @objects.handler(kind="shared", **RAW)
    async def look(ctx: ObjectSharedContext, body: bytes) -> bytes:
        query: wire.Query = parse(body, wire.Query)
        if query.view == "transcripts":
            return encode(await shelf.records(ctx, "transcript"))
        snapshot = await _snapshot(ctx)
        with final():
            room = load(snapshot, snapshot.name).room
        if query.view == "windows":
            return encode(doubtful.open_windows(room))
        if query.view == "digest":
            snapshot.noted = await shelf.records(ctx, "note")
            view: Callable[[], object] = partial(
                digest, snapshot, room, query.since, passes=rules.passes
            )
        else:
            history = await shelf.history(ctx, room.last_turn) if room.last_turn else []
            view = partial(explain, rules, room, history)
        return bytes(await once(ctx, lambda: encode(view()), bytes))

    return objects


async def _snapshot(ctx: Context) -> Snapshot:
    try:
        return Snapshot(ctx.key(), await shelf.room_of(ctx))
    except DamagedRecordError as error:
        snapshot = Snapshot(ctx.key(), error)
        snapshot.log = await shelf.events(ctx)  # The room is rebuilt from these.
        return snapshot


async def _fetch(ctx: ObjectContext, rules: Rules[AnyMove], request: wire.Request) -> Snapshot:
    await shelf.upgrade(ctx)
    snapshot = await _snapshot(ctx)
    # Forgetting must work even if the directory would refuse this playbook.
    forgets = all(isinstance(command, c.Forget) for command in request.commands)
    migrations = () if forgets else await join(ctx, rules, snapshot.found)
    for command in request.commands:
        if message := c.message_of(command):
            snapshot.signed = await shelf.receipt(ctx, receipt_key(message))
        if turn := c.turn_of(command):
            if not (history := await shelf.history(ctx, turn)):
                raise restate.TerminalError(f"this room has no turn {turn!r}", 400)
            snapshot.log = [*(snapshot.log or history), *migrations]
    return snapshot


def _step(rules: Rules[AnyMove], snapshot: Snapshot, request: wire.Request) -> _Stepped:
    match request.commands:
        case [c.Tick(now=now), *_] if isinstance(snapshot.found, Room):
            if not snapshot.due(now, now - rules.retention):
                return _Stepped()  # A `Judge` too leaves such a room's clock alone.
        case [c.Hear(delivery=delivery), *_]:
            if (arrival := classify(snapshot.signed, delivery)) is Arrival.REPEAT:
                return _Stepped()
            if arrival is Arrival.NEW and request.grades and isinstance(snapshot.found, Room):
                snapshot.found = doubtful.credited(snapshot.found, request.grades)
    state = run(snapshot, rules, snapshot.name, *_commands(rules, request))
    if snapshot.learned is None and any(isinstance(e, Fired | Outcome) for e in state.events):
        return _Stepped(needs=rules.scope_of(snapshot.name))
    speech = None
    if turn := state.turn:
        words = Draft(
            text=turn.text,
            prompt=turn.prompt,
            secret=turn.secret,
            context=(),
            follow_up=None,
            mark=None,
        )
        speech = wire.Speech(fired=turn.event, draft=words)
    reply = wire.Reply(
        fresh=state.fresh,
        speech=speech,
        follow_ups=state.follow_ups,
        concern=state.concern,
        events=state.events,
        failures=state.failures,
    )
    if (changes := snapshot.changes) is None:
        return _Stepped(reply=reply)
    return _Stepped(
        reply=reply,
        room=changes.room,
        erasures=changes.erasures,
        receipt=changes.receipt,
        transcripts=tuple(each for each in changes.records if isinstance(each, Transcript)),
        notes=tuple(each for each in changes.records if isinstance(each, Note)),
    )


async def _keep(ctx: ObjectContext, found: object, room: Room, stepped: _Stepped) -> None:
    if found is None:
        await enrol(ctx)
    changes = Changes(
        room=room,
        erasures=stepped.erasures,
        receipt=stepped.receipt,
        records=(*stepped.transcripts, *stepped.notes),
        events=stepped.reply.events,
    )
    await shelf.commit(ctx, found if isinstance(found, Room) else None, changes)
    await scopes.report(ctx, changes.events)


def _commands(rules: Rules[AnyMove], request: wire.Request) -> Iterator[c.Command]:
    """The client's commands after the worker's own veto, and as a backlog if they come too late."""
    late = datetime.now(UTC) > request.until
    for command in request.commands:
        match command:
            case c.Hear() if line := command.line:
                if line.reading.reader != rules.reader.name:
                    raise UsageError(
                        f"the client reads with {line.reading.reader!r} and the worker with "
                        f"{rules.reader.name!r}: pass the worker's reader to connect"
                    )
                if rules.veto and line.text:
                    withheld = screen(rules.reader, rules.veto, line.text).withheld
                    command = (
                        replace(command, line=None, withheld=withheld) if withheld else command
                    )
            case c.Decide() if late:
                command = replace(command, live=False)
            case c.Invite() | c.Collect() if late:
                continue
        yield command

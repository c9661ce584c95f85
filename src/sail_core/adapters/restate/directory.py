"""What is true of all rooms: their names, whose playbook they run, and who has opted out."""

from functools import partial
from hashlib import blake2b
from typing import Any

import restate
from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace
from restate import ObjectContext, ObjectSharedContext

from sail_core.adapters.restate import wire
from sail_core.adapters.restate.handlers import RAW, once, parse, store, stored, virtual_object
from sail_core.judge import MemoryStore, Migrated, Rules
from sail_core.judge.charter import admit
from sail_core.judge.engine.clock import NEVER
from sail_core.judge.engine.room import Room
from sail_core.judge.store import Charter
from sail_core.theory import AnyMove, Morphism

MEMBERSHIP = "membership"

_CHARTER = "\0charter"
"""Every other key of the directory is the name of a room, and no name holds a null."""


class _Constitution(Struct, frozen=True, kw_only=True):
    charter: Charter | None = None
    migrations: tuple[Migrated, ...] = ()


class _Membership(Struct, frozen=True, kw_only=True):
    """What a room last heard from the directory, so that it need not ask with every message."""

    playbook: str = ""
    migrations: tuple[Migrated, ...] = ()


def directory(rules: Rules[AnyMove], migrate: Morphism[Any, Any] | None) -> restate.VirtualObject:
    """The object that lists the rooms and keeps the charter."""
    objects = virtual_object(wire.DIRECTORY, preload=[_CHARTER])

    @objects.handler(ingress_private=True, **RAW)
    async def add(ctx: ObjectContext, body: bytes) -> bytes:
        store(ctx, parse(body, str), True)
        return b"null"

    @objects.handler(name="admit", **RAW)
    async def admit_playbook(ctx: ObjectContext, body: bytes) -> bytes:
        old = await stored(ctx, _CHARTER, _Constitution) or _Constitution()
        new: _Constitution = await once(ctx, partial(_admit, rules, migrate, old), _Constitution)
        for migration in new.migrations[len(old.migrations) :]:
            names = await _rooms(ctx)
            for scope in await once(ctx, partial(_scopes_of, rules, names), list[str]):
                key = wire.scope_key(scope)
                await ctx.generic_call(wire.LEARNING, "migrate", encode(migration), key)
        if new != old:
            store(ctx, _CHARTER, new)
        return encode(new.migrations)

    @objects.handler(kind="shared", **RAW)
    async def rooms(ctx: ObjectSharedContext, body: bytes) -> bytes:
        return encode(await _rooms(ctx))

    return objects


def people() -> restate.VirtualObject:
    """The object whose keys are digests of the people who have opted out."""
    objects = virtual_object(wire.PERSON, preload=True)

    @objects.handler(**RAW)
    async def put(ctx: ObjectContext, body: bytes) -> bytes:
        if parse(body, bool):
            store(ctx, "out", True)
        else:
            ctx.clear_all()
        return b"null"

    @objects.handler(kind="shared", **RAW)
    async def get(ctx: ObjectSharedContext, body: bytes) -> bytes:
        return encode(bool(await ctx.state_keys()))

    return objects


async def join(ctx: ObjectContext, rules: Rules[AnyMove], room: object) -> tuple[Migrated, ...]:
    """From a room's handler, have the playbook admitted once, and return the migrations so far."""
    theory = rules.playbook.theory
    playbook = blake2b(encode([theory.name, *map(rules.key, theory.moves)])).hexdigest()[:16]
    known: _Membership = await stored(ctx, MEMBERSHIP, _Membership) or _Membership()
    if known.playbook != playbook:
        body = await ctx.generic_call(wire.DIRECTORY, "admit", b"null", wire.EVERYONE)
        # A retraction follows the migrations that are later than its turn. Rooms share no log, so
        # each dates a migration by its own clock.
        at = room.clock.now if isinstance(room, Room) else NEVER
        new = parse(body, tuple[Migrated, ...])[len(known.migrations) :]
        migrations = (*known.migrations, *(replace(each, at=at) for each in new))
        store(ctx, MEMBERSHIP, known := _Membership(playbook=playbook, migrations=migrations))
    return known.migrations


async def enrol(ctx: ObjectContext) -> None:
    """From a room's handler, put the room on the list."""
    await ctx.generic_call(wire.DIRECTORY, "add", encode(ctx.key()), wire.EVERYONE)


def _admit(
    rules: Rules[AnyMove], migrate: Morphism[Any, Any] | None, old: _Constitution
) -> _Constitution:
    scratch = MemoryStore()
    if old.charter is not None:
        scratch.put_charter(old.charter, None, None)
    admit(scratch, rules, seed=rules.seed, migrate=migrate)
    new = (event for event in scratch.events() if isinstance(event, Migrated))
    return _Constitution(charter=scratch.charter(), migrations=(*old.migrations, *new))


def _scopes_of(rules: Rules[AnyMove], rooms: list[str]) -> list[str]:
    return sorted(set(map(rules.scope_of, rooms)))


async def _rooms(ctx: ObjectContext | ObjectSharedContext) -> list[str]:
    return sorted(key for key in await ctx.state_keys() if key != _CHARTER)

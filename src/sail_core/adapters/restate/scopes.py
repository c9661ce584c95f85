"""A scope's learning as a virtual object. It holds the scope's accounts and each room's."""

from collections.abc import Iterable

import restate
from msgspec.json import encode
from restate import ObjectContext, ObjectSharedContext

from sail_core.adapters.restate import wire
from sail_core.adapters.restate.handlers import RAW, Context, parse, store, stored, virtual_object
from sail_core.judge import Event, Migrated, Rules
from sail_core.judge.engine.events import Key, Outcome
from sail_core.judge.engine.learning import Account, Accounts, Learning, Tally, learn, migrated
from sail_core.theory import AnyMove

Pairs = list[tuple[Key, Account]]
"""Accounts as JSON has them, since its keys can only be strings."""

_SCOPE, _FORMAT_1 = "accounts/", "tallies"


def scopes(rules: Rules[AnyMove]) -> restate.VirtualObject:
    """The object whose keys are made by `scope_key`."""
    objects = virtual_object(wire.LEARNING, preload=[_SCOPE])

    @objects.handler(ingress_private=True, **RAW)
    async def teach(ctx: ObjectContext, body: bytes) -> bytes:
        outcome = parse(body, Event)
        learning = learn(await _learning(ctx, outcome.room), outcome, rules.half_life_seconds)
        store(ctx, _SCOPE, list(learning.scope.items()))
        store(ctx, _SCOPE + outcome.room, list(learning.room.items()))
        return b"null"

    @objects.handler(ingress_private=True, state_preload=True, **RAW)
    async def migrate(ctx: ObjectContext, body: bytes) -> bytes:
        migration = parse(body, Migrated)
        for key in sorted({_SCOPE, *await ctx.state_keys()} - {_FORMAT_1}):
            moved = migrated(await _accounts(ctx, key), migration, rules.half_life_seconds)
            store(ctx, key, list(moved.items()))
        return b"null"

    @objects.handler(kind="shared", **RAW)
    async def get(ctx: ObjectSharedContext, body: bytes) -> bytes:
        learning = await _learning(ctx, parse(body, str | None))
        return encode([list(learning.scope.items()), list(learning.room.items())])

    return objects


async def fetch(ctx: ObjectContext, scope: str) -> Learning:
    """From a room's handler, what that room can draw on."""
    key = wire.scope_key(scope)
    body = await ctx.generic_call(wire.LEARNING, "get", encode(ctx.key()), key)
    common, own = parse(body, tuple[Pairs, Pairs])
    return Learning(scope=dict(common), room=dict(own))


async def report(ctx: ObjectContext, events: Iterable[Event]) -> None:
    """From a room's handler, add what its events teach to their scopes."""
    for event in events:
        if isinstance(event, Outcome) and event.sign and event.rewards:
            await ctx.generic_call(
                wire.LEARNING, "teach", encode(event), wire.scope_key(event.scope)
            )


async def _learning(ctx: Context, room: str | None) -> Learning:
    own = await _accounts(ctx, _SCOPE + room) if room else {}
    return Learning(scope=await _accounts(ctx, _SCOPE), room=own)


async def _accounts(ctx: Context, key: str) -> Accounts:
    if (pairs := await stored(ctx, key, Pairs)) is None and key == _SCOPE:
        tallies = await stored(ctx, _FORMAT_1, list[tuple[Key, Tally]]) or ()
        return {move: Account(shared=tally) for move, tally in tallies}
    return dict(pairs or ())

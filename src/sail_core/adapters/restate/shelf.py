"""How a room's object lays out its state. Only the room itself is loaded with every call.

state, syllabus       the room
turn/<id>, logged     each turn's events with their places in the log, and the next place
receipts/<byte>       the receipts whose keys start with that byte
record/<...>          a transcript or a note, whose key is also its index
room                  a room of format 1, until its next command
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import msgspec
from restate import ObjectContext

from sail_core.adapters.restate.handlers import BYTES, Context, store, stored
from sail_core.adapters.stores.database import micros
from sail_core.adapters.stores.format1 import OldRoom, upgraded
from sail_core.adapters.stores.records import tag_for, tags_of
from sail_core.chat.course import Syllabus
from sail_core.errors import DamagedRecordError
from sail_core.judge import Changes, Erasure, Event, Transcript
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Room

PRELOADED = ["state", "syllabus", "logged", "room"]

_KINDS: dict[str, Any] = {"transcript": Transcript, "note": Note}
_History = list[tuple[int, Event]]


async def room_of(ctx: Context) -> Room | None:
    """Raise `DamagedRecordError` if the room cannot be decoded."""
    if not (state := await ctx.get("state", BYTES)):
        return (await _from_format_1(ctx))[0]
    syllabus = await ctx.get("syllabus", BYTES) or b"{}"
    room: Room = _decode(ctx, state, Room)
    return replace(room, syllabus=_decode(ctx, syllabus, Syllabus))


async def upgrade(ctx: ObjectContext) -> None:
    """Store a room of format 1 in today's layout. A damaged one is left to be rebuilt."""
    with suppress(DamagedRecordError):
        room, receipts = await _from_format_1(ctx)
        for bucket in sorted({_bucket(each.key) for each in receipts}):
            store(ctx, bucket, [each for each in receipts if _bucket(each.key) == bucket])
        if room is not None:
            await commit(ctx, None, Changes(room=room))


async def _from_format_1(ctx: Context) -> tuple[Room | None, list[Receipt]]:
    if not (state := await ctx.get("room", BYTES)):
        return None, []
    old: OldRoom = _decode(ctx, state, OldRoom)
    return upgraded(old, await history(ctx, old.window.turn) if old.window else ())


def _decode(ctx: Context, state: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(state, type=kind)
    except (msgspec.MsgspecError, ValueError):
        raise DamagedRecordError(f"the room {ctx.key()!r} is damaged") from None


async def receipt(ctx: Context, key: bytes) -> Receipt | None:
    return next((each for each in await _receipts(ctx, _bucket(key)) if each.key == key), None)


async def history(ctx: Context, turn: str) -> list[Event]:
    return [event for _, event in await _history(ctx, turn)]


async def events(ctx: Context) -> list[Event]:
    turns = [key.removeprefix("turn/") for key in await _keys(ctx, "turn/")]
    entries = dict([entry for turn in turns for entry in await _history(ctx, turn)])
    return [entries[place] for place in sorted(entries)]


async def records(ctx: Context, kind: str) -> list[Any]:
    """The transcripts or the notes, oldest first."""
    found = [await stored(ctx, key, _KINDS[kind]) for key in await _keys(ctx, f"record/{kind}/")]
    return sorted(filter(None, found), key=lambda record: record.oldest)


async def commit(ctx: ObjectContext, before: Room | None, changes: Changes) -> None:
    """Keep a room's changes, as `Store.commit` does, apart from what they teach."""
    room = changes.room
    store(ctx, "state", replace(room, syllabus=Syllabus()))
    if before is None or before.syllabus != room.syllabus:
        store(ctx, "syllabus", room.syllabus)
    if before is None:
        ctx.clear("room")
    for erasure in changes.erasures:
        await _erase(ctx, erasure)
    if (new := changes.receipt) is not None:
        others = [each for each in await _receipts(ctx, _bucket(new.key)) if each.key != new.key]
        store(ctx, _bucket(new.key), [*others, new])
    for record in changes.records:
        store(ctx, _record_key(record), record)
    await _log(ctx, changes.events)


async def _erase(ctx: ObjectContext, erasure: Erasure) -> None:
    tag, before = tag_for(ctx.key(), erasure), micros(erasure.before)
    for key in await _keys(ctx, "record/"):
        _, kind, oldest, _, *tags = key.split("/")
        if tag is None:
            if before is None or int(oldest) < before:
                ctx.clear(key)
        elif f"{tag:x}" in tags:
            record = await stored(ctx, key, _KINDS[kind])
            if record is None or erasure.reaches(record):
                ctx.clear(key)
    if (cutoff := erasure.before) is not None:
        for bucket in await _keys(ctx, "receipts/"):
            old = await _receipts(ctx, bucket)
            if not (kept := [each for each in old if (each.at or cutoff) >= cutoff]):
                ctx.clear(bucket)
            elif kept != old:
                store(ctx, bucket, kept)


async def _log(ctx: ObjectContext, new: Iterable[Event]) -> None:
    for event in new:
        place = await stored(ctx, "logged", int) or 0
        store(ctx, f"turn/{event.turn}", [*await _history(ctx, event.turn), (place, event)])
        store(ctx, "logged", place + 1)


def _record_key(record: Transcript | Note) -> str:
    kind = "note" if isinstance(record, Note) else "transcript"
    unique = blake2b(msgspec.json.encode(record), digest_size=4).hexdigest()
    tags = (f"{tag:x}" for tag in sorted(tags_of(record)))
    return "/".join(("record", kind, str(micros(record.oldest)), unique, *tags))


def _bucket(key: bytes) -> str:
    return f"receipts/{key[:1].hex()}"


async def _receipts(ctx: Context, bucket: str) -> list[Receipt]:
    return await stored(ctx, bucket, list[Receipt]) or []


async def _history(ctx: Context, turn: str) -> _History:
    return await stored(ctx, f"turn/{turn}", _History) or []


async def _keys(ctx: Context, prefix: str) -> list[str]:
    return sorted(key for key in await ctx.state_keys() if key.startswith(prefix))

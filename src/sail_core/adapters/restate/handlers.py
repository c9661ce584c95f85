"""What all the objects have in common: their options, and how they treat bad input and errors."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from traceback import format_tb
from typing import Any, TypeAlias

import msgspec
import restate
from restate.serde import BytesSerde

from sail_core.errors import SailError, StoreError

Context: TypeAlias = restate.ObjectContext | restate.ObjectSharedContext

BYTES = BytesSerde()
RAW: dict[str, Any] = {"input_serde": BYTES, "output_serde": BYTES}

_log = logging.getLogger("sail_core.store")

# By default the server pauses a call after 70 attempts, which blocks its room until someone resumes
# it by hand. Killing the call would leave half a step. So it is retried until a worker is back.
_FOR_EVER = restate.InvocationRetryPolicy(
    initial_interval=timedelta(milliseconds=100),
    max_interval=timedelta(seconds=5),
    max_attempts=2**31 - 1,
)


def virtual_object(name: str, *, preload: list[str] | bool) -> restate.VirtualObject:
    """A journal holds the message that was sent, so none is kept once its call has ended."""
    return restate.VirtualObject(
        name,
        state_preload=preload,
        journal_retention=timedelta(),
        invocation_retry_policy=_FOR_EVER,
    )


@contextmanager
def final() -> Iterator[None]:
    """Fail the call. Pure code would fail the same way on each retry, and block its object."""
    try:
        yield
    except SailError as error:
        status = 409 if isinstance(error, StoreError) else 400
        raise restate.TerminalError(str(error), status) from None
    except Exception as error:  # Its message might quote chat.
        _log.error(
            "a call raised %s\n%s", type(error).__name__, "".join(format_tb(error.__traceback__))
        )
        raise restate.TerminalError(f"the worker raised {type(error).__name__}", 400) from None


def parse(body: bytes, kind: Any) -> Any:
    """A request's body."""
    with final():
        return msgspec.json.decode(body, type=kind)


async def once(ctx: Context, work: Callable[[], object], kind: Any) -> Any:
    """Do some work in a thread and journal its result, so that a retry cannot disagree with it."""

    def encoded() -> bytes:
        with final():
            return msgspec.msgpack.encode(work())

    result = await ctx.run_typed("work", encoded, restate.RunOptions(serde=BYTES))
    with final():
        return msgspec.msgpack.decode(result, type=kind)


async def stored(ctx: Context, key: str, kind: Any) -> Any:
    """The JSON under a key, or `None` if there is none or it is damaged."""
    body = await ctx.get(key, BYTES)
    try:
        return msgspec.json.decode(body, type=kind) if body else None
    except (msgspec.MsgspecError, ValueError):
        _log.error("the object %r holds a damaged %s", ctx.key(), key.partition("/")[0])
        return None


def store(ctx: restate.ObjectContext, key: str, value: object) -> None:
    ctx.set(key, msgspec.json.encode(value), BYTES)

"""What a live bot needs around its judge: a clock, and a way to call it from asyncio."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Thread
from typing import ParamSpec, TypeVar

from sail_core import Judge, Message, SailError, Turn

P = ParamSpec("P")
T = TypeVar("T")

STALE = timedelta(minutes=5)

log = logging.getLogger(__name__)


def keep_time(judge: Judge, *, every: float = 60) -> None:
    """Close idle windows and erase expired text for as long as the program runs."""

    def tick() -> None:
        while True:
            time.sleep(every)  # First, so that replies in a backlog reach their window.
            try:
                judge.tick(datetime.now(UTC))
            except SailError:
                log.exception("The judge missed a tick")

    Thread(target=tick, daemon=True).start()


class AsyncJudge:
    """Calls a judge off the event loop, since a store waits for the disk.

    It has one thread, so calls keep their order. With `asyncio.to_thread`, a deletion could
    overtake the message that it deletes.
    """

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._started = datetime.now(UTC).replace(microsecond=0)

    async def hear(self, message: Message, post: Callable[[Turn], Awaitable[str]]) -> None:
        """Take in a message. If a turn comes of it, `post` sends that and returns its id."""
        if message.at < max(self._started, datetime.now(UTC) - STALE):
            # The bot was away when this was written, and the room has moved on.
            await self._call(self._judge.catch_up, [message])
        elif turn := await self._call(self._judge.observe, message):
            try:
                posted = await post(turn)
            except Exception:
                log.exception("A turn could not be posted in %s", turn.room)
                await self._call(self._judge.retract, turn)
            else:
                await self._call(self._judge.sent, turn, id=posted)

    async def forget(self, *, room: str, message: str | None = None) -> None:
        await self._call(self._judge.forget, room=room, message=message)

    async def _call(self, method: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(method, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._thread, call)

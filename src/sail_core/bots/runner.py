"""Keeps a queue for each room, and the clock."""

import asyncio
import atexit
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from threading import Thread
from typing import Any, Unpack

from sail_core.bots.commands import is_for_a_bot, parse
from sail_core.bots.connector import Connector, Deleted, Happening, Received
from sail_core.bots.facilitator import Facilitator
from sail_core.bots.jobs import (
    BUSY,
    Backlog,
    Job,
    Lull,
    Obey,
    erases_author,
    is_urgent,
    must_be_done,
)
from sail_core.bots.options import Choices, Incident, Options, cause, log
from sail_core.bots.rooms import STALE
from sail_core.errors import StoreError
from sail_core.judge import Judge

TICK = 30.0
"""Seconds between ticks."""

GRACE = 5.0
"""Seconds for which a runner that is closing goes on hearing messages."""

_RETRIES = (0.1, 1, 5, 15, 30)
"""Seconds between attempts at an urgent job. The last is repeated while the store is failing."""


class Runner:
    """Runs a judge in a live chat. It starts with the first event, on that event's loop.

    A room's jobs are done in order, and rooms take turns. Nothing here blocks the event loop.
    """

    def __init__(
        self,
        connector: Connector,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        **options: Unpack[Options],
    ) -> None:
        self.now = clock
        self.choices = Choices(**options)
        self._facilitator = Facilitator(connector, self.choices, self)
        self.judge: Judge[Any] = self._facilitator.judge
        self._backlogs: dict[str, Backlog] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._lulls: dict[tuple[str, str | None], float] = {}
        """When each conversation's lull will come, if nobody writes before then."""
        self._erasing: set[str] = set()
        """The rooms in which a job that `erases_author` is waiting."""
        self._size = 0
        self._full: set[str] = set()
        self._ticker: asyncio.Task[None] | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self.closing = False

    def start(self) -> None:
        """Start ticking on the running loop, if that has not begun."""
        if self._ticker is None or self._ticker.done():
            self._ticker = asyncio.create_task(self._keep_time(), name="sail-ticker")
            log.info("Started. To switch a room on, type %r in it.", f"{self.choices.prefix} on")

    async def close(self) -> None:
        """Finish what is waiting and stop. The end of `asyncio.run` does this too."""
        if self._ticker is not None:
            await asyncio.sleep(0)  # A task that is cancelled before it begins skips its `finally`.
            self._ticker.cancel()
            await asyncio.wait([self._ticker])

    def start_in_background(self) -> Callable[[Happening], object]:
        """Start on a loop of its own, for a sync program. Returns a `receive` for any thread."""
        loop = self._loop = asyncio.new_event_loop()
        Thread(target=loop.run_forever, name="sail-runner", daemon=True).start()
        loop.call_soon_threadsafe(self.start)
        atexit.register(self.stop)
        return lambda happening: loop.call_soon_threadsafe(self.receive, happening)

    def stop(self) -> None:
        """`close`, for a runner in the background. The end of the program does this too."""
        if self._loop is not None:
            asyncio.run_coroutine_threadsafe(self.close(), self._loop).result()

    def receive(self, happening: Happening) -> None:
        """Take an event from the service. Call it on the event loop. It returns at once."""
        self.start()
        if not isinstance(happening, Received):
            return self.queue(happening.room, happening)
        message = happening.message
        if message.is_bot:
            return None
        if order := parse(happening, self.choices.prefix):
            return self.queue(message.room, Obey(received=happening, order=order))
        # A picture or a sticker says nothing to the judge, so it must not use up a reply's place.
        if message.private or not (message.edited or message.text.strip()):
            return None
        if is_for_a_bot(message.text):
            happening = replace(happening, message=replace(message, to_bot=True))
        self.queue(message.room, happening)
        if not message.edited and self.now() - message.at <= STALE:
            self._await_lull(message.room, message.thread)
        return None

    async def tick(self) -> None:
        """Let time pass now. The runner does this by itself twice a minute."""
        await self._facilitator.tick()

    async def idle(self) -> None:
        """Wait until every queue is empty."""
        while self._tasks:
            await asyncio.wait(list(self._tasks.values()))

    async def space_in(self, room: str) -> None:
        """Wait until a room's queue can take a message, for a service that can be kept waiting."""
        while room in self._backlogs and self._backlogs[room].is_full(busy=self._size >= BUSY):
            await asyncio.sleep(0.01)

    @property
    def waiting(self) -> dict[str, int]:
        """How many jobs each busy room has."""
        return {room: len(backlog.jobs) for room, backlog in self._backlogs.items()}

    # What the facilitator needs

    def queue(self, room: str, job: Job) -> None:
        if self.closing and not must_be_done(job):
            return
        backlog = self._backlogs.setdefault(room, Backlog())
        if erases_author(job):
            self._erasing.add(room)
        before = len(backlog.jobs)
        taken = backlog.add(job, busy=self._size >= BUSY)
        self._size += len(backlog.jobs) - before
        if not taken:
            if room not in self._full:
                log.warning("room %r is too busy, so some of its messages are dropped", room)
            self._full.add(room)
            self.choices.report(Incident(room=room, kind="dropped"))
        if room not in self._tasks:
            self._begin(room)

    def is_mid_sentence(self, room: str, thread: str | None) -> bool:
        """Whether someone has written in a conversation since its lull began."""
        return (
            self.closing
            or (room, thread) in self._lulls
            or any(
                isinstance(job, Received)
                and job.message.thread == thread
                and not job.message.edited
                for job in self._backlogs[room].jobs
            )
        )

    def must_wait(self, room: str) -> bool:
        """Whether a deletion, an edit, an opt-out or a pause is yet to be applied."""
        return bool(self._erasing or self._backlogs[room].urgent)

    # The loops

    def _await_lull(self, room: str, thread: str | None) -> None:
        """Put off a conversation's lull. One timer serves it, however many messages come."""
        loop, key = asyncio.get_running_loop(), (room, thread)

        def check() -> None:
            if (due := self._lulls.get(key)) is None:
                return
            if due > loop.time():
                loop.call_at(due, check)
            else:
                del self._lulls[key]
                self.queue(room, Lull(thread=thread))

        has_timer, self._lulls[key] = key in self._lulls, loop.time() + self.choices.lull
        if not has_timer:
            check()

    def _begin(self, room: str) -> None:
        def ended(_: object) -> None:
            del self._tasks[room]
            if self._backlogs[room].jobs:
                self._begin(room)  # It was cancelled with the whole loop, or more has come since.
            else:
                del self._backlogs[room]
                self._full.discard(room)

        self._tasks[room] = asyncio.create_task(self._work(room), name="sail-room")
        self._tasks[room].add_done_callback(ended)

    async def _work(self, room: str) -> None:
        backlog = self._backlogs[room]
        while backlog.jobs:
            job = backlog.jobs[0]
            await self._attempt(room, job)
            backlog.finish()
            self._size -= 1
            if isinstance(job, Obey) and erases_author(job):
                self._finish_erasing(job)

    async def _attempt(self, room: str, job: Job) -> None:
        """Do a job. An urgent one outlasts a failing store, since giving up would keep text."""
        failures = 0
        while True:
            try:
                return await self._facilitator.do(room, job)
            except Exception as error:
                log.error("a job in room %r failed: %s", room, cause(error))
                self.choices.report(Incident(room=room, kind="failed"))
                passing = isinstance(error, StoreError) and not (self.closing and failures)
                if not (passing and is_urgent(job)):
                    return None
            await asyncio.sleep(_RETRIES[min(failures, len(_RETRIES) - 1)])
            failures += 1

    def _finish_erasing(self, job: Obey) -> None:
        """Erase what the author wrote before the command, and is still waiting in other rooms."""
        asked = job.received.message
        for room, backlog in self._backlogs.items() if job.claimed else ():
            for each in [each.message for each in backlog.jobs if isinstance(each, Received)]:
                if each.author == asked.author and each.at <= asked.at and room != asked.room:
                    self.queue(room, Deleted(room=room, message=each.id))
        if not any(map(erases_author, self._backlogs[asked.room].jobs)):
            self._erasing.discard(asked.room)

    async def _keep_time(self) -> None:
        try:
            await asyncio.sleep(TICK)
            # A tick closes windows, so the replies in a backlog must reach theirs first.
            await self._idle_within(STALE.total_seconds())
            while True:
                try:
                    await self.tick()
                except Exception as error:
                    log.error("a tick failed: %s", cause(error))
                await asyncio.sleep(TICK)
        finally:
            await self._wind_down()

    async def _idle_within(self, seconds: float) -> None:
        # On Python 3.11, `wait_for` can swallow a cancellation, and the runner would never stop.
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.idle()

    async def _wind_down(self) -> None:
        self.closing = True
        await self._idle_within(GRACE)
        for room, backlog in self._backlogs.items():
            backlog.shed()
            self._tasks[room].cancel()
        await self.idle()
        self._size = 0
        self._lulls.clear()
        self._facilitator.call.stop()
        self.closing = False

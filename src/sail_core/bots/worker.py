"""The one thread on which a runner calls its judge."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from threading import Thread, current_thread
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_Calls = SimpleQueue[tuple[Future[Any], Callable[[], object]] | None]


class Worker:
    """Makes calls in order, off the event loop.

    One thread is enough, since more would compete with the loop for the interpreter. It is not a
    `ThreadPoolExecutor`, which refuses work while a program exits: the last deletions run then.
    """

    def __init__(self) -> None:
        self._calls: _Calls = SimpleQueue()
        self._thread: Thread | None = None

    async def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self._thread is None:
            self._calls = SimpleQueue()
            self._thread = Thread(target=_work, args=[self._calls], name="sail-judge", daemon=True)
            self._thread.start()
        result: Future[T] = Future()
        self._calls.put((result, partial(function, *args, **kwargs)))
        return await asyncio.wrap_future(result)

    @property
    def is_current(self) -> bool:
        return current_thread() is self._thread

    def stop(self) -> None:
        """End the thread after the calls that are waiting. A later call starts another."""
        if self._thread is not None:
            self._calls.put(None)
            self._thread = None


def _work(calls: _Calls) -> None:
    for result, call in iter(calls.get, None):
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(call())
            except BaseException as error:
                result.set_exception(error)

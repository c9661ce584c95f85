"""The part that the example bots share. It needs no framework."""

import asyncio
import threading
import time
from datetime import UTC, datetime
from importlib import import_module

import pytest

from sail_core import Judge, Message
from sail_core.errors import StoreError
from tests.bots.chat import CLAIM


@pytest.fixture
def live():
    return import_module("live")


def test_calls_keep_their_order_and_leave_the_loop_free(live):
    loop_ran = threading.Event()

    def slow_extractor(text):
        assert loop_ran.wait(timeout=60)
        return []

    judge = Judge(extractor=slow_extractor)
    caller = live.AsyncJudge(judge)
    message = Message(room="r", id="1", author="ana", text=CLAIM, at=datetime.now(UTC))

    async def other_work():
        await asyncio.sleep(0.05)
        loop_ran.set()

    async def handlers():
        deletion = caller.forget(room="r", message="1")
        await asyncio.gather(caller.hear(message, None), deletion, other_work())

    asyncio.run(handlers())
    room = judge.store.room("r")
    assert (room.heard, room.lines) == (1, ())


def test_the_clock_outlives_a_store_error(live):
    recovered = threading.Event()

    class LockedOnce:
        locked = True

        def tick(self, now):
            if self.locked:
                self.locked = False
                raise StoreError("the file is locked")
            recovered.set()
            time.sleep(3600)

    live.keep_time(LockedOnce(), every=0)
    assert recovered.wait(timeout=60)

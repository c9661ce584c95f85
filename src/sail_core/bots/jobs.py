"""What a room has waiting, in order and within bounds."""

from collections import deque
from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from sail_core.bots.commands import PERSONAL, SWITCHES, Command, Order
from sail_core.bots.connector import Deleted, Moved, Received, Unreadable
from sail_core.judge.engine.turn import FollowUp, Turn
from sail_core.theory import AnyMove

MAX_WAITING = 200
"""How many jobs a room holds before it drops those that are not urgent."""

MAX_WAITING_WHEN_BUSY = 10
"""The same, while all rooms together hold `BUSY` jobs. A large heap slows the whole program."""

BUSY = 5000

MAX_DELETIONS = 1000
"""How many deletions it holds before they become one deletion of all its messages."""


@dataclass(kw_only=True, eq=False)
class Obey:
    """Carry out a command."""

    received: Received
    order: Order
    claimed: bool = False
    """This process signed for the command, so a second attempt must not take it for a repeat."""


@dataclass(frozen=True, kw_only=True)
class Lull:
    """A conversation has paused, so the judge may decide to speak."""

    thread: str | None


@dataclass(frozen=True, kw_only=True)
class Say:
    """Post a turn, if it still stands."""

    turn: Turn[AnyMove]
    text: str
    decided: datetime
    context: int
    """How many lines its prompt showed. If one has since been erased, the template is posted."""


@dataclass(frozen=True, kw_only=True)
class Alert:
    """Tell staff something, in their private room."""

    text: str


@dataclass(frozen=True)
class Wipe:
    """Erase all of a room's messages, and keep its settings and course."""


Job: TypeAlias = (
    Received | Deleted | Moved | Unreadable | Obey | Lull | Say | FollowUp | Alert | Wipe
)


def is_urgent(job: Job) -> bool:
    """Whether a job must never be dropped, and must be done before the bot next takes a turn."""
    match job:
        case Received():
            return job.message.edited
        case Obey():
            return job.order.command in PERSONAL | SWITCHES
    return isinstance(job, Deleted | Wipe | Moved)


def must_be_done(job: Job) -> bool:
    """An urgent job, or a turn, which has to be either posted or retracted."""
    return is_urgent(job) or isinstance(job, Say)


def erases_author(job: Job) -> bool:
    """Whether a job erases someone from every room, so that no room may speak before it."""
    return isinstance(job, Obey) and job.order.command in (Command.FORGET_ME, Command.OPT_OUT)


class Backlog:
    """One room's jobs. The first is being worked on, and stays until it is done."""

    def __init__(self) -> None:
        self.jobs: deque[Job] = deque()
        self.urgent = 0

    def add(self, job: Job, *, busy: bool = False) -> bool:
        """Queue a job, and say whether it was taken. A full queue takes only what it must."""
        if self.is_full(busy=busy):
            match job:
                case Received(message=message) if message.edited:
                    job = Deleted(room=message.room, message=message.id)
                case Obey() if is_urgent(job):
                    self._keep([each for each in self._rest() if not _repeats(each, job)])
                case _ if not must_be_done(job):
                    return False
        self.jobs.append(job)
        self.urgent += is_urgent(job)
        if self.urgent > MAX_DELETIONS and isinstance(job, Deleted):
            self._keep([*(each for each in self._rest() if not _is_wiped(each)), Wipe()])
        return True

    def is_full(self, *, busy: bool) -> bool:
        return len(self.jobs) >= (MAX_WAITING_WHEN_BUSY if busy else MAX_WAITING)

    def finish(self) -> Job:
        """Take the first job off."""
        job = self.jobs.popleft()
        self.urgent -= is_urgent(job)
        return job

    def shed(self) -> None:
        """Drop all that can be dropped. The work on the first job must have been cancelled."""
        self.jobs = deque(filter(must_be_done, self.jobs))

    def _rest(self) -> list[Job]:
        return list(self.jobs)[1:]

    def _keep(self, rest: list[Job]) -> None:
        self.jobs = deque([self.jobs[0], *rest])
        self.urgent = sum(map(is_urgent, self.jobs))


def _repeats(earlier: Job, later: Obey) -> bool:
    return (
        isinstance(earlier, Obey)
        and earlier.order == later.order
        and earlier.received.message.author == later.received.message.author
    )


def _is_wiped(job: Job) -> bool:
    """Whether a later `Wipe` makes a job needless. Deleting the room itself does more than that."""
    partial = isinstance(job, Deleted) and (job.message or job.thread) is not None
    return partial or isinstance(job, Wipe)

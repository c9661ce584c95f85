"""What a client sends to a room's object, and what it gets back."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from sail_core.judge import Fired, Message, Settings
from sail_core.judge.engine.erasure import Target
from sail_core.rewards import Fact

ROOM, LEARNING, DIRECTORY = "SailRoom", "SailLearning", "SailDirectory"


def scope_key(scope: str) -> str:
    """The key of a scope's object. The default scope is "", which is no key."""
    return f"scope:{scope}"


class _Command(Struct, frozen=True, tag=True):
    pass


class Observe(_Command, frozen=True):
    message: Message
    live: bool


class Invite(_Command, frozen=True):
    now: datetime
    role: str | None
    thread: str | None


class Tick(_Command, frozen=True):
    now: datetime


class MarkSent(_Command, frozen=True):
    turn: str
    id: str
    at: datetime | None


class Retract(_Command, frozen=True):
    turn: str


class Configure(_Command, frozen=True):
    settings: Settings | None


class Teach(_Command, frozen=True):
    facts: tuple[Fact, ...]


class Forget(_Command, frozen=True):
    target: Target


Command: TypeAlias = Observe | Invite | Tick | MarkSent | Retract | Configure | Teach | Forget


class Speech(Struct, frozen=True):
    """A turn to be spoken. The client's playbook gives its move back its type."""

    fired: Fired
    text: str
    prompt: str

"""What a client and the objects on Restate send one another. It is all JSON."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from sail_core.chat.reading import Withheld
from sail_core.judge import Event, Failed, Fired, FollowUp
from sail_core.judge.engine.commands import Command
from sail_core.judge.engine.events import Reward
from sail_core.judge.playbook.draft import Draft

ROOM, LEARNING, DIRECTORY, PERSON = "SailRoom", "SailLearning", "SailDirectory", "SailPerson"
EVERYONE = "all"
"""The key of the one directory."""

Grades: TypeAlias = dict[str, dict[str, Reward]]
"""Rewards by turn and arm."""


def scope_key(scope: str) -> str:
    """The key of a scope's object. The default scope is "", which is no key."""
    return f"scope:{scope}"


class Request(Struct, frozen=True, kw_only=True):
    """Commands for one room, which are applied together."""

    commands: tuple[Command, ...]
    until: datetime
    """When the caller stops waiting. After that, nobody would post what the room says."""
    grades: Grades = {}
    """What the message earned, if it is doubtful and so could not be sent."""


class Speech(Struct, frozen=True, kw_only=True):
    """A turn. The client's playbook gives its move back its type."""

    fired: Fired
    draft: Draft


class Reply(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The part of the step function's `State` that is for the caller."""

    fresh: bool = False
    speech: Speech | None = None
    follow_ups: tuple[FollowUp, ...] = ()
    concern: Withheld | None = None
    events: tuple[Event, ...] = ()
    failures: tuple[Failed, ...] = ()


class Query(Struct, frozen=True, kw_only=True):
    """A look at a room, which changes nothing."""

    view: Literal["transcripts", "explanation", "digest", "windows"]
    since: datetime | None = None

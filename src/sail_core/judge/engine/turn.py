"""What the judge hands back when the bot should speak."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, overload

from typing_extensions import TypeVar

from sail_core.judge.engine.events import Fired, SailArm, SailRole
from sail_core.judge.playbook.draft import Draft
from sail_core.theory import AnyMove, Move

M = TypeVar("M", bound=AnyMove)
M_co = TypeVar("M_co", bound=AnyMove, covariant=True, default=Move)


class _Record:
    """A property with two types: the names in a turn of SAIL's own are known to a type checker."""

    @overload
    def __get__(self, turn: Turn[Move], owner: object) -> Fired[SailRole, SailArm]: ...

    @overload
    def __get__(self, turn: Turn[AnyMove], owner: object) -> Fired: ...

    def __get__(self, turn: Turn[AnyMove] | None, owner: object) -> Any:
        return self if turn is None else turn.event


@dataclass(frozen=True, kw_only=True)
class Turn(Generic[M_co]):
    """A move, in words."""

    id: str
    room: str
    move: M_co
    text: str
    """Ready to post. It cannot ping anyone, start a command or carry a participant's link."""
    prompt: str
    """For a language model to say the same in its own way, with the chat fenced as data."""
    thread: str | None
    """Where to post it."""
    about: str | None
    """The id of the message that it is about, if any."""
    secret: str | None = field(default=None, repr=False)
    """What a model must not give away, such as the answer to a recall question."""
    passes: Callable[[str], bool] = field(repr=False, compare=False)
    """Whether a text, such as a model's wording of this turn, passes the judge's screen."""
    event: Fired = field(repr=False)

    @staticmethod
    def of(fired: Fired, move: M, draft: Draft, *, passes: Callable[[str], bool]) -> Turn[M]:
        """The turn that a fire led to."""
        return Turn(
            id=fired.turn,
            room=fired.room,
            move=move,
            text=draft.text,
            prompt=draft.prompt,
            thread=fired.thread,
            about=fired.about,
            secret=draft.secret,
            passes=passes,
            event=fired,
        )

    fired = _Record()
    """The log's record of the decision."""

    @cached_property
    def propensity(self) -> float:
        """The chance of this arm, given that the role spoke. It is 1 for a scheduled arm."""
        return self.event.propensity


def spoken(turn: Turn[M] | None) -> Turn[M] | None:
    """The turn, unless it is held."""
    return None if turn is None or turn.fired.held else turn


@dataclass(frozen=True, kw_only=True)
class FollowUp:
    """The line from the notes, for when nobody recalled it. It is no move, and is never scored."""

    turn: str
    """The id of the turn that asked."""
    room: str
    thread: str | None
    text: str
    """Ready to post."""
    at: datetime

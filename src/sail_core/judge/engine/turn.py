"""What the judge hands back when the bot should speak."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic

from typing_extensions import TypeVar

from sail_core.judge.engine.events import Fired
from sail_core.theory import AnyMove, Move

M = TypeVar("M", bound=AnyMove)
M_co = TypeVar("M_co", bound=AnyMove, covariant=True, default=Move)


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
    fired: Fired = field(repr=False)
    """The log's record of the decision."""

    @staticmethod
    def of(fired: Fired, move: M, *, text: str, prompt: str) -> "Turn[M]":
        """The turn that a fire led to."""
        return Turn(
            id=fired.turn,
            room=fired.room,
            move=move,
            text=text,
            prompt=prompt,
            thread=fired.thread,
            about=fired.about,
            fired=fired,
        )

    @cached_property
    def propensity(self) -> float:
        """The chance of this arm, given that the role spoke. It is 1 for a scheduled arm."""
        return self.fired.propensity

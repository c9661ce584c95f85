"""What the step function takes and returns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from traceback import format_tb
from typing import Generic, TypeVar

from sail_core.chat.reading import Withheld
from sail_core.judge.engine.erasure import Erasure
from sail_core.judge.engine.events import Event, Failed, Transcript
from sail_core.judge.engine.learning import Learning
from sail_core.judge.engine.notes import Note
from sail_core.judge.engine.receipts import Receipt
from sail_core.judge.engine.room import Conversation, Room, Window
from sail_core.judge.engine.turn import FollowUp, Turn
from sail_core.theory import AnyMove

M_co = TypeVar("M_co", bound=AnyMove, covariant=True)


@dataclass(frozen=True, kw_only=True, slots=True)
class State(Generic[M_co]):
    """A room as a shell loaded it, and all that commands have made of it since."""

    # What the shell loads.
    room: Room
    learning: Learning = field(default_factory=Learning)
    receipt: Receipt | None = None
    """The receipt of the message that the command names."""
    history: tuple[Event, ...] = ()
    """The events of the turn that the command names, and then any migrations."""

    # What the shell stores, beside the room and the receipt.
    events: tuple[Event, ...] = ()
    erasures: tuple[Erasure, ...] = ()
    records: tuple[Transcript | Note, ...] = ()

    # What the shell hands to its caller.
    fresh: bool = False
    """The message that the command names had not come before."""
    turn: Turn[M_co] | None = None
    """Set for a held turn too, whose `fired.held` says that it must not be posted."""
    follow_ups: tuple[FollowUp, ...] = ()
    concern: Withheld | None = None
    failures: tuple[Failed, ...] = ()

    def with_room(self, room: Room) -> State[M_co]:
        return replace(self, room=room)

    def with_conversation(self, conversation: Conversation) -> State[M_co]:
        conversations = {**self.room.conversations, conversation.key: conversation}
        return self.with_room(replace(self.room, conversations=conversations))

    def with_window(self, thread: str | None, turn: str, window: Window | None) -> State[M_co]:
        """The state with a turn's open window replaced, or with `None` removed."""
        conversation = self.room.conversation(thread)
        windows = (window if each.turn == turn else each for each in conversation.windows)
        return self.with_conversation(replace(conversation, windows=tuple(filter(None, windows))))

    def failed(self, part: str, error: Exception) -> State[M_co]:
        """Report that some part raised. Its message might quote chat, so that is left out."""
        failure = Failed(
            room=self.room.name,
            at=self.room.clock.now,
            part=part,
            error=type(error).__name__,
            trace="".join(format_tb(error.__traceback__)),
        )
        return replace(self, failures=(*self.failures, failure))

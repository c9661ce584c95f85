"""What a chat model is asked, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypedDict

from sail_core.errors import ModelError


class ChatMessage(TypedDict):
    """One message of a conversation, in the shape that most clients take as it is."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True, slots=True)
class ChatRequest:
    """What a model is asked."""

    messages: Sequence[ChatMessage]
    max_tokens: int
    temperature: float | None
    """`None` leaves it to the model."""
    timeout: float
    """Seconds until nobody waits for the reply any more."""


@dataclass(frozen=True, kw_only=True, slots=True)
class ChatReply:
    """What a model said, and why it stopped."""

    text: str
    finish_reason: str | None = "stop"


class ChatModel(Protocol):
    """Any function from a request to a reply. It makes one attempt, and may run on any thread.

    If it raises an exception whose `status_code` says that the server is busy or briefly down,
    `ask` tries again.
    """

    def __call__(self, request: ChatRequest, /) -> ChatReply: ...


class MalformedReplyError(ModelError):
    """The model answered, with something that is cut short, empty or in the wrong form."""

    def __init__(self, problem: str, reply: ChatReply) -> None:
        super().__init__(problem, reply)
        self.reply = reply

    def __str__(self) -> str:
        return (
            f"malformed reply from the model: {self.args[0]} "
            f"(finish_reason={self.reply.finish_reason!r}, length={len(self.reply.text)})"
        )


def one_line(error: BaseException) -> str:
    """An error's message, short enough to go inside another."""
    return " ".join(str(error).split())[:200] or type(error).__name__

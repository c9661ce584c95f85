"""Chat models: one protocol, the one function that calls it, and an OpenAI-compatible adapter."""

from sail_core.adapters.llm.asking import ask, require_timeout
from sail_core.adapters.llm.openai_chat import OpenAIChat
from sail_core.adapters.llm.protocol import (
    ChatMessage,
    ChatModel,
    ChatReply,
    ChatRequest,
    MalformedReplyError,
)

__all__ = [
    "ChatMessage",
    "ChatModel",
    "ChatReply",
    "ChatRequest",
    "MalformedReplyError",
    "OpenAIChat",
    "ask",
    "require_timeout",
]

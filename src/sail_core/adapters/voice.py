"""Has a chat model say the judge's turns in its own words."""

import logging
import re
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from sail_core.adapters.llm import ChatModel, ask, require_timeout
from sail_core.chat.quoting import defuse
from sail_core.errors import ModelError, UsageError
from sail_core.judge.engine.turn import Turn
from sail_core.rewards import is_question
from sail_core.theory import AnyMove, Role

MAX_CHARS = 500
"""The longest wording that is posted."""

DEFAULT_PROMPT = "You are a bot in a group chat. Reply with only the message that you would post."

_WRAPPED = re.compile(r'["“]([^"“”]*)["”]')
_QUESTION_MARKS = str.maketrans("？؟", "??")
_SCAFFOLDING = re.compile(r"</?(?:chat|think)>|^draft:|\bperson \d+\b", re.I | re.M)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Voice:
    """A chat model that words turns. It keeps no state, so threads can share it."""

    model: ChatModel
    _: KW_ONLY
    prompt: str = DEFAULT_PROMPT
    """The system prompt, such as a persona or what `sail coach` wrote."""
    timeout: float = 15.0
    """Seconds to wait, retries included, before the template is used."""
    max_tokens: int = 256

    def __post_init__(self) -> None:
        if not callable(self.model):
            raise UsageError(f"a voice needs a chat model, not a {type(self.model).__name__}")
        if not (isinstance(self.prompt, str) and self.prompt.strip()):
            raise UsageError("a voice's prompt must be some text")
        if self.max_tokens < 1:
            raise UsageError(f"max_tokens must be at least 1, not {self.max_tokens}")
        require_timeout(self.timeout)

    def say(self, turn: Turn[AnyMove]) -> str:
        """The model's wording, as safe to post as `turn.text`, or else `turn.text` itself."""
        try:
            return self.word(turn.prompt, role=turn.move.role)
        except ModelError as error:
            _log.warning("turn %s falls back to its template: %s", turn.id, error)
            return turn.text

    def word(self, turn_prompt: str, *, role: Enum) -> str:
        """The model's wording with no fallback: one unfit to post is a `MalformedReplyError`."""
        must_ask = role is Role.ASKER
        # A small model whose prompt ends with the chat goes on copying the chat.
        kind = "question" if must_ask else "message"
        return ask(
            self.model,
            f"{turn_prompt}\n\nNow write your {kind} to the group, in one sentence.",
            system=self.prompt,
            parse=lambda reply: _postable(reply, must_ask=must_ask),
            max_tokens=self.max_tokens,
            timeout=self.timeout,
        )


def _postable(reply: str, *, must_ask: bool) -> str:
    if _SCAFFOLDING.search(reply):
        raise ValueError("it repeats parts of its prompt")
    wrapped = _WRAPPED.fullmatch(reply)
    text = defuse((wrapped[1] if wrapped else reply).replace("**", ""))
    if len(text) > MAX_CHARS:
        raise ValueError(f"it is over {MAX_CHARS} characters")
    if not any(map(str.isalnum, text)):
        raise ValueError("it has no words")
    # Quoting somebody's question is not asking one.
    own_words = _WRAPPED.sub("that", text).translate(_QUESTION_MARKS)
    if must_ask and not ("?" in own_words and is_question(own_words)):
        raise ValueError("the asker's wording is not a question")
    return text

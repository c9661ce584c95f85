"""Has a chat model say the judge's turns in its own words."""

import logging
import re
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from sail_core.adapters.llm import ChatModel, MalformedReplyError, ask, require_timeout
from sail_core.chat.quoting import defuse
from sail_core.errors import ModelError, UsageError
from sail_core.judge.engine.turn import Turn
from sail_core.rewards import is_question
from sail_core.rewards.text.gist import gist_of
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
        """The model's wording if it is fit to post, or else `turn.text`.

        The wording must pass the judge's screen, and must not give away a recall's answer.
        """
        try:
            wording = self.word(turn.prompt, role=turn.move.role)
        except ModelError as error:
            problem = _without_chat(error)
        else:
            if turn.secret and _gives_away(turn.secret, wording, draft=turn.text):
                problem = "the wording gives away the answer"
            elif not turn.passes(wording):
                problem = "the wording did not pass the screen"
            else:
                return wording
        _log.warning("turn %s falls back to its template: %s", turn.id, problem)
        return turn.text

    def word(self, turn_prompt: str, *, role: Enum) -> str:
        """The model's wording, unscreened. One in the wrong form is a `MalformedReplyError`."""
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


def _gives_away(secret: str, wording: str, *, draft: str) -> bool:
    """Whether the wording has the answer, or any content word of it, that the draft does not."""
    whole = re.compile(rf"(?<!\w){re.escape(secret.strip(' .'))}(?!\w)", re.I)
    hidden = set(gist_of(secret).terms).difference(gist_of(draft).terms)
    return len(whole.findall(wording)) > len(whole.findall(draft)) or any(
        term in hidden for term in gist_of(wording).terms
    )


def _without_chat(error: ModelError) -> str:
    """An error in words that are safe to log. A server's own may repeat the prompt."""
    cause = error.__cause__
    if cause is None or isinstance(error, MalformedReplyError):
        return str(error)
    details = (type(cause).__name__, getattr(cause, "status_code", ""), getattr(cause, "code", ""))
    return "the model failed with " + " ".join(str(each) for each in details if each)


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

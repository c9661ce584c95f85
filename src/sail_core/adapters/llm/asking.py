"""The one function through which sail-core calls a chat model."""

import math
import random
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import TypeVar, overload

import msgspec

from sail_core.adapters.llm.protocol import (
    ChatMessage,
    ChatModel,
    ChatReply,
    ChatRequest,
    MalformedReplyError,
    one_line,
)
from sail_core.errors import ModelError, SailError, UsageError
from sail_core.theory.state import require_count

T = TypeVar("T")

_PASSING = (408, 429, 500, 502, 503, 504, 529)
"""Statuses of a server that is busy or briefly down. 529 is Anthropic's "overloaded"."""
_RETRIES = 3
_FIRST_WAIT = 0.5
_MOST_TOKENS = 16_384
_FINISHED = {"", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete"}
"""What servers call a reply that reached its end. Any other reason means that it did not."""

_REASONING = re.compile(
    r"""
    \A \s* <(think|thinking|reasoning)> (?: .* </\1> | .* )  # A block, perhaps never closed.
    | \A (?: (?!<think>) . )* </think>  # A block that the server's chat template had opened.
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


@overload
def ask(
    model: ChatModel,
    prompt: str,
    *,
    system: str | None = ...,
    max_tokens: int = ...,
    temperature: float | None = ...,
    timeout: float = ...,
) -> str: ...
@overload
def ask(
    model: ChatModel,
    prompt: str,
    *,
    parse: Callable[[str], T],
    system: str | None = ...,
    max_tokens: int = ...,
    temperature: float | None = ...,
    timeout: float = ...,
) -> T: ...
def ask(
    model: ChatModel,
    prompt: str,
    *,
    parse: Callable[[str], object] = str,
    system: str | None = None,
    max_tokens: int = 1024,
    temperature: float | None = None,
    timeout: float = 60.0,
) -> object:
    """The model's answer without its reasoning, read by `parse`.

    A server that is busy or briefly down is tried three more times. A model that runs out of
    tokens while it reasons is asked again with four times as many, up to 16,384. `timeout` covers
    all the attempts.

    Any failure is a `ModelError`. It is a `MalformedReplyError` if the answer is empty or cut
    short, or if `parse` raises a `ValueError`.
    """
    require_timeout(timeout)
    require_count("max_tokens", max_tokens, least=1)
    messages: list[ChatMessage] = [{"role": "user", "content": prompt}]
    if system is not None:
        messages.insert(0, {"role": "system", "content": system})
    request = ChatRequest(
        messages=messages, max_tokens=max_tokens, temperature=temperature, timeout=timeout
    )
    deadline = time.monotonic() + timeout
    reply = _call(model, request, deadline)
    while _ran_out_reasoning(reply) and request.max_tokens < _MOST_TOKENS:
        request = replace(request, max_tokens=min(4 * request.max_tokens, _MOST_TOKENS))
        reply = _call(model, request, deadline)
    if (reply.finish_reason or "").lower() not in _FINISHED:
        raise MalformedReplyError("it was cut short", reply)
    answer = _REASONING.sub("", reply.text).strip()
    if not answer:
        raise MalformedReplyError("it is empty", reply)
    try:
        return parse(answer)
    except (ValueError, msgspec.DecodeError) as error:
        raise MalformedReplyError(one_line(error), reply) from error


def require_timeout(seconds: float) -> None:
    """Refuse a timeout that would never end, or has ended already."""
    if not 0 < seconds < math.inf:
        raise UsageError(f"timeout must be a positive number of seconds, not {seconds!r}")


def _ran_out_reasoning(reply: ChatReply) -> bool:
    """A server either shows the reasoning in tags or hides it, and then the text is empty."""
    ran_out = (reply.finish_reason or "").lower() in ("length", "max_tokens")
    return ran_out and bool(_REASONING.match(reply.text) or not reply.text.strip())


def _call(model: ChatModel, request: ChatRequest, deadline: float) -> ChatReply:
    attempts = 0
    while True:
        attempts += 1
        left = max(deadline - time.monotonic(), 0.001)
        attempt = _start(model, replace(request, timeout=left))
        wait([attempt], left)
        if not attempt.done() or (attempt.exception() and time.monotonic() >= deadline):
            raise ModelError(f"the model timed out after {request.timeout:g} s")
        error = attempt.exception()
        if error is None:
            return attempt.result()
        if isinstance(error, SailError):
            raise error
        status = getattr(error, "status_code", None)
        # It comes with the status 429, but no wait will cure it.
        if "insufficient_quota" in f"{getattr(error, 'code', '')} {error}":
            raise ModelError("the model's account is out of credit (insufficient_quota)") from error
        if status not in _PASSING:
            raise ModelError(f"the model failed: {one_line(error)}") from error
        pause = _pause(error, attempts)
        if attempts > _RETRIES or time.monotonic() + pause >= deadline:
            state = "busy" if status in (429, 503, 529) else "failing"
            raise ModelError(
                f"the model is still {state} ({status}) at attempt {attempts}"
            ) from error
        time.sleep(pause)


def _start(model: ChatModel, request: ChatRequest) -> Future[ChatReply]:
    # A client's own timeout starts again with each byte that arrives, so a server that drips
    # could hold the caller for ever. A daemon thread can be left behind, even at exit.
    attempt: Future[ChatReply] = Future()

    def run() -> None:
        try:
            reply = model(request)
            if not (isinstance(reply, ChatReply) and isinstance(reply.text, str)):
                raise ModelError("a chat model must return a ChatReply whose text is a str")
            attempt.set_result(reply)
        except Exception as error:
            attempt.set_exception(error)

    threading.Thread(target=run, name="sail-chat-model", daemon=True).start()
    return attempt


def _pause(error: BaseException, attempts: int) -> float:
    """The seconds that the server asked for, or else a doubling wait with jitter."""
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    asked = str(headers.get("retry-after", ""))
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    return _FIRST_WAIT * 2.0 ** (attempts - 1) * random.uniform(0.5, 1)

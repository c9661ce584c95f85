"""Chat models: one protocol, the one function that calls it, and an OpenAI-compatible adapter."""

import math
import os
import random
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Protocol, Self, TypedDict, TypeVar, overload
from urllib.parse import urlsplit

import msgspec

from sail_core.errors import ModelError, SailError, UsageError, needs_extra

T = TypeVar("T")

_BUSY = (429, 503)
_RETRIES = 3
_FIRST_WAIT = 0.5
# What OpenAI, Anthropic and Bedrock call a reply that was stopped before its end.
_CUT_SHORT = {
    "length",
    "max_tokens",
    "content_filter",
    "content_filtered",
    "guardrail_intervened",
    "error",
}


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

    If it raises an exception whose `status_code` is 429 or 503, `ask` tries again.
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
    """The model's whole reply, read by `parse`. Every call in sail-core passes through here.

    A busy model (429 or 503) is tried three more times, and `timeout` covers all the attempts.
    Any failure is a `ModelError`. It is a `MalformedReplyError` if the reply is empty or cut
    short, or if `parse` raises a `ValueError`.
    """
    require_timeout(timeout)
    messages: list[ChatMessage] = [{"role": "user", "content": prompt}]
    if system is not None:
        messages.insert(0, {"role": "system", "content": system})
    request = ChatRequest(
        messages=messages, max_tokens=max_tokens, temperature=temperature, timeout=timeout
    )
    reply = _call(model, request)
    if (reply.finish_reason or "").lower() in _CUT_SHORT:
        raise MalformedReplyError("it was cut short", reply)
    if not reply.text.strip():
        raise MalformedReplyError("it is empty", reply)
    try:
        return parse(reply.text.strip())
    except (ValueError, msgspec.DecodeError) as error:
        raise MalformedReplyError(_one_line(error), reply) from error


def require_timeout(seconds: float) -> None:
    """Refuse a timeout that would never end, or has ended already."""
    if not 0 < seconds < math.inf:
        raise UsageError(f"timeout must be a positive number of seconds, not {seconds!r}")


def _call(model: ChatModel, request: ChatRequest) -> ChatReply:
    deadline = time.monotonic() + request.timeout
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
        if status not in _BUSY:
            raise ModelError(f"the model failed: {_one_line(error)}") from error
        pause = _pause(error, attempts)
        if attempts > _RETRIES or time.monotonic() + pause >= deadline:
            raise ModelError(f"the model is still busy ({status}) at attempt {attempts}") from error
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


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__


class _Said(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Said
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class OpenAIChat:
    """A model at OpenAI, or at any endpoint that speaks its chat API. Needs the `llm` extra.

    With no `base_url`, the `openai` client reads its own environment variables. Another endpoint
    gets `api_key` and nothing from those. `options` go into every request's body.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        with needs_extra("llm"):
            import openai

        if not name:
            raise UsageError("the model's name is empty")
        headers: dict[str, Any] = {}
        if base_url is not None and not _is_openai(base_url):
            api_key = api_key or "none"
            headers = dict.fromkeys(_ambient_headers(), openai.Omit())
            headers["Authorization"] = f"Bearer {api_key}"
        try:
            self._client = openai.OpenAI(
                base_url=base_url, api_key=api_key, default_headers=headers, max_retries=0
            )
        except openai.OpenAIError as error:
            raise UsageError(
                f"{name} has no endpoint: give its URL, or set OPENAI_API_KEY to use OpenAI's"
            ) from error
        self.name = name
        self._options = dict(options or {})

    @classmethod
    def from_spec(cls, spec: str) -> Self:
        """A model as a command line names it: `NAME`, `NAME@URL` or `NAME@URL#KEY_VARIABLE`.

        Each endpoint names the environment variable with its own key, so none gets another's.
        """
        # A host and port with no scheme is a mistyped URL, and must not go to OpenAI as a name.
        found = re.fullmatch(r"(.*?)@([\w.-]+:[/\d][^#]*)(?:#(.*))?", spec)
        if found is None:
            return cls(spec)
        name, url, variable = found.groups()
        if variable and not os.environ.get(variable):
            # Not echoed, in case somebody put the key itself there.
            raise UsageError(f"the environment variable named after '#' for {name} is not set")
        return cls(name, base_url=url, api_key=os.environ[variable] if variable else None)

    def __call__(self, request: ChatRequest, /) -> ChatReply:
        import openai

        url = self._client.base_url
        # OpenAI's newer models refuse `max_tokens`, and many other servers know nothing else.
        limit = "max_completion_tokens" if _is_openai(str(url)) else "max_tokens"
        body: dict[str, object] = {limit: request.max_tokens}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        messages: Any = request.messages
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.name,
                messages=messages,
                extra_body=body | self._options,
                timeout=request.timeout,
            )
        except openai.APIConnectionError as error:
            cause = _one_line(error.__cause__ or error)
            raise ModelError(f"no reply from {self.name} at {url.host}: {cause}") from error
        try:
            choice = msgspec.json.decode(response.content, type=_Completion).choices[0]
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            sent = ChatReply(text=response.text, finish_reason=None)
            raise MalformedReplyError(f"it is not a chat completion: {error}", sent) from error
        return ChatReply(text=choice.message.content or "", finish_reason=choice.finish_reason)

    def __repr__(self) -> str:
        return f"OpenAIChat({self.name!r})"


def _is_openai(base_url: str) -> bool:
    try:
        url = urlsplit(base_url)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("a model's URL must be http:// or https://, a host and perhaps a port")
    return (url.scheme, url.hostname) == ("https", "api.openai.com")


def _ambient_headers() -> list[str]:
    """The headers that the `openai` client fills in from the environment, apart from the key."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    custom = (line.partition(":")[0].strip() for line in lines if ":" in line)
    others = [name for name in custom if name.lower() != "authorization"]
    return ["OpenAI-Organization", "OpenAI-Project", *others]

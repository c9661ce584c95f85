"""A chat model at any endpoint that speaks OpenAI's chat API."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import msgspec

from sail_core.adapters.llm.protocol import ChatReply, ChatRequest, MalformedReplyError, one_line
from sail_core.errors import ModelError, UsageError, needs_extra

_OPENAI = ("api.openai.com",)
_AZURE = (
    "openai.azure.com",
    "openai.azure.us",
    "cognitiveservices.azure.com",
    "services.ai.azure.com",
)
_LIMITS = ("max_tokens", "max_completion_tokens")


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
    gets `api_key` and nothing from those. `options` go into every request's body, in place
    of what `ask` would send. An option of `None` leaves that field out.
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
        if base_url is None and re.search(r"[@#\s]|://", name):
            # No model at OpenAI has such a name, so the chat was meant for somewhere else.
            raise UsageError(
                "a model's name has an address in it: write NAME@URL on a command line, or pass "
                "base_url=. The URL must be http:// or https://, a host and perhaps a port"
            )
        headers: dict[str, Any] = {}
        if base_url is not None and not _is_at(base_url, _OPENAI):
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
        found = re.fullmatch(r"(.*?)@(\w+://[^#]*)(?:#(.*))?", spec)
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
        messages: Any = request.messages
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.name,
                messages=messages,
                extra_body=self._fields(request),
                timeout=request.timeout,
            )
        except openai.APIConnectionError as error:
            cause = one_line(error.__cause__ or error)
            raise ModelError(f"no reply from {self.name} at {url.host}: {cause}") from error
        try:
            choice = msgspec.json.decode(response.content, type=_Completion).choices[0]
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            sent = ChatReply(text=response.text, finish_reason=None)
            raise MalformedReplyError(f"it is not a chat completion: {error}", sent) from error
        return ChatReply(text=choice.message.content or "", finish_reason=choice.finish_reason)

    def _fields(self, request: ChatRequest) -> dict[str, object]:
        """The request's body, apart from the model and the messages."""
        fields: dict[str, object] = {"temperature": request.temperature}
        if not any(limit in self._options for limit in _LIMITS):
            # OpenAI's reasoning models refuse `max_tokens`, and many servers know nothing else.
            modern = _is_at(str(self._client.base_url), _OPENAI + _AZURE)
            fields["max_completion_tokens" if modern else "max_tokens"] = request.max_tokens
        return {key: value for key, value in (fields | self._options).items() if value is not None}

    def __repr__(self) -> str:
        return f"OpenAIChat({self.name!r})"


def _is_at(base_url: str, domains: Sequence[str]) -> bool:
    """Whether the URL is served over HTTPS by one of these domains, or by a host under one."""
    try:
        url = urlsplit(base_url)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("a model's URL must be http:// or https://, a host and perhaps a port")
    return url.scheme == "https" and any(f".{url.hostname}".endswith(f".{d}") for d in domains)


def _ambient_headers() -> list[str]:
    """The headers that the `openai` client fills in from the environment, apart from the key."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    custom = (line.partition(":")[0].strip() for line in lines if ":" in line)
    others = [name for name in custom if name.lower() != "authorization"]
    return ["OpenAI-Organization", "OpenAI-Project", *others]

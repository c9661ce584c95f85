import sys

import pytest

from sail_core.adapters.llm import ChatReply, ChatRequest, MalformedReplyError, OpenAIChat, ask
from sail_core.errors import MissingExtraError, ModelError, UsageError
from tests.llm.servers import drips, fails, hangs, hangs_up, raw, says


def test_the_request_reaches_the_endpoint(server):
    server.script = [says(" 42\n")]
    model = OpenAIChat("tiny", base_url=server.url, options={"seed": 7})
    assert ask(model, "6 × 7", system="Be brief", parse=int, max_tokens=9, temperature=0) == 42
    assert server.requests[0].body == {
        "model": "tiny",
        "messages": [
            {"role": "system", "content": "Be brief"},
            {"role": "user", "content": "6 × 7"},
        ],
        "max_tokens": 9,
        "temperature": 0,
        "seed": 7,
    }


def test_a_busy_model_is_tried_again(server, model):
    server.script = [fails(429), fails(503), says("at last")]
    assert ask(model, "hi") == "at last"


@pytest.mark.parametrize(
    ("status", "attempts"),
    [(429, 4), (500, 4), (502, 4), (503, 4), (504, 4), (529, 4), (400, 1), (401, 1)],
)
def test_attempts_are_bounded(server, model, status, attempts):
    server.script = [fails(status)]
    with pytest.raises(ModelError, match=str(status)) as caught:
        ask(model, "hi")
    assert len(server.requests) == attempts
    assert "\n" not in str(caught.value)


def test_an_empty_account_is_not_called_busy(server, model):
    server.script = [raw(b'{"error": {"message": "Pay", "code": "insufficient_quota"}}', 429)]
    with pytest.raises(ModelError, match="out of credit"):
        ask(model, "hi")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "text", ["<think>\n3? No.\n</think>\n\n7", " <Thinking>3</Thinking>7", "3? No.</think>\n7"]
)
def test_reasoning_is_no_part_of_the_answer(server, model, text):
    server.script = [says(text)]
    assert ask(model, "hi", parse=int) == 7


def test_an_answer_may_mention_the_tags(server, model):
    server.script = [says("Reason in <think></think> tags.")]
    assert ask(model, "hi") == "Reason in <think></think> tags."


def test_a_model_that_runs_out_while_reasoning_gets_more_room(server, model):
    server.script = [says(None, "length"), says("<think>Well", "length"), says("7")]
    assert ask(model, "hi") == "7"
    server.script = [says("", "length")]
    with pytest.raises(MalformedReplyError, match="cut short"):
        ask(model, "hi", max_tokens=8192)
    limits = [request.body["max_tokens"] for request in server.requests]
    assert limits == [1024, 4096, 16384, 8192, 16384]


@pytest.mark.parametrize(
    ("host", "options", "fields"),
    [
        ("api.openai.com", {}, {"max_completion_tokens": 9}),
        ("eu.api.openai.com", {}, {"max_completion_tokens": 9}),
        ("school.openai.azure.com", {}, {"max_completion_tokens": 9}),
        ("school.services.ai.azure.com", {}, {"max_completion_tokens": 9}),
        ("api.openai.com.example", {}, {"max_tokens": 9}),
        ("proxy.example", {"max_completion_tokens": 5}, {"max_completion_tokens": 5}),
        ("proxy.example", {"max_tokens": None}, {}),
    ],
)
def test_each_host_gets_the_limit_that_it_knows(host, options, fields):
    """The body is built and never sent."""
    model = OpenAIChat("tiny", base_url=f"https://{host}/v1", api_key="k", options=options)
    request = ChatRequest(messages=[], max_tokens=9, temperature=None, timeout=1)
    assert model._fields(request) == fields


def test_a_wait_past_the_timeout_is_not_begun(server, model):
    server.script = [fails(429, retry_after="3600")]
    with pytest.raises(ModelError, match="busy"):
        ask(model, "hi")
    assert len(server.requests) == 1


def test_any_clients_busy_error_backs_off(monkeypatch):
    class Busy(Exception):
        status_code = 429

    def busy(request):
        raise Busy

    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    with pytest.raises(ModelError, match="attempt 4"):
        ask(busy, "hi")
    assert len(pauses) == 3
    assert 0.25 <= pauses[0] <= 0.5 <= pauses[1] <= 1 <= pauses[2] <= 2


@pytest.mark.parametrize("fault", [hangs, drips])
def test_a_server_that_never_finishes_times_out(server, model, fault):
    server.script = [fault]
    with pytest.raises(ModelError, match=r"timed out after 0\.3 s"):
        ask(model, "hi", timeout=0.3)


def test_a_dropped_connection_names_the_model(server, model):
    server.script = [hangs_up]
    with pytest.raises(ModelError, match=r"no reply from tiny at 127\.0\.0\.1"):
        ask(model, "hi")


@pytest.mark.parametrize(
    ("fault", "details"),
    [
        (says("12345", "length"), "finish_reason='length', length=5"),
        (says("123", "abort"), "cut short"),
        (says("123", "a reason that nobody has heard of"), "cut short"),
        (says("<think>It is 7"), "it is empty"),
        (says("", "content_filter"), "finish_reason='content_filter', length=0"),
        (says(None, "tool_calls"), "finish_reason='tool_calls', length=0"),
        (says("seven"), "finish_reason='stop', length=5"),
        (says(["7"]), "not a chat completion"),
        (raw(b'{"choices": []}'), "finish_reason=None, length=15"),
        (raw(b"<html>Bad gateway</html>"), "finish_reason=None, length=24"),
        (raw(b'{"choices": [{"message": {"content": "\xff"}}]}'), "not a chat completion"),
    ],
)
def test_a_malformed_reply_gives_its_finish_reason_and_length(server, model, fault, details):
    server.script = [fault]
    with pytest.raises(MalformedReplyError, match=details):
        ask(model, "hi", parse=int)
    assert len(server.requests) == 1


@pytest.mark.parametrize("returned", ["text", None, ChatReply(text=None)])
def test_a_model_that_breaks_the_protocol_is_told_so(returned):
    with pytest.raises(ModelError, match="must return a ChatReply"):
        ask(lambda request: returned, "hi")


def test_another_endpoint_gets_nothing_of_the_openai_account(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret\nauthorization: Bearer secret")
    server.script = [says("ok")]
    ask(OpenAIChat("tiny", base_url=server.url), "hi")
    ask(OpenAIChat.from_spec(f"tiny@{server.url}"), "hi")
    assert ["secret" in str(request.headers) for request in server.requests] == [False, False]


def test_a_spec_names_its_own_key(server, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", "mine")
    server.script = [says("ok")]
    ask(OpenAIChat.from_spec(f"@vendor/tiny@2025@{server.url}#LOCAL_KEY"), "hi")
    assert server.requests[0].headers["Authorization"] == "Bearer mine"
    assert server.requests[0].body["model"] == "@vendor/tiny@2025"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("tiny", "no endpoint"),
        ("@http://127.0.0.1/v1", "name is empty"),
        ("tiny@ftp://127.0.0.1", "must be http"),
        ("tiny@http://127.0.0.1:port", "must be http"),
        ("tiny@localhost:8000/v1", "must be http"),
        ("llama3@localhost/v1", "must be http"),
        ("llama3@localhost", "must be http"),
        ("llama3@[::1]/v1#sk-pasted", "must be http"),
        ("llama3@http//localhost", "must be http"),
        ("llama3 http://localhost", "must be http"),
        ("http://localhost/v1", "must be http"),
        ("tiny@http://127.0.0.1/v1#sk-pasted", "is not set"),
    ],
)
def test_a_bad_spec_is_refused(spec, cause):
    with pytest.raises(UsageError, match=cause) as caught:
        OpenAIChat.from_spec(spec)
    assert "sk-pasted" not in str(caught.value)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MissingExtraError, match="'llm' extra"):
        OpenAIChat("tiny")

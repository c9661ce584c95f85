import json
from dataclasses import replace

import pytest

from sail_core import DiscourseArm, DiscourseMove
from sail_core.adapters.llm import ChatReply, MalformedReplyError, OpenAIChat, ask
from sail_core.adapters.voice import MAX_CHARS, Voice
from sail_core.errors import UsageError
from sail_core.judge import defuse
from tests.llm.servers import SMOL, fails, hangs, hangs_up, raw, says, transformers_serve

STEERING = DiscourseMove(arm=DiscourseArm.DIRECTION_MAINTENANCE)


def voice_of(text):
    return Voice(lambda request: ChatReply(text=text))


def test_the_model_words_the_turn(server, model, turn):
    server.script = [says('"How sure are you about **those** pots?"')]
    assert Voice(model, prompt="Be kind.").say(turn) == "How sure are you about those pots?"
    sent = [message["content"] for message in server.requests[0].body["messages"]]
    assert sent[0] == "Be kind."
    assert sent[1].startswith(turn.prompt)


@pytest.mark.parametrize(
    "fault", [fails(429), fails(500), hangs, hangs_up, raw(b"{"), says("Why is", "length")]
)
def test_a_failure_falls_back_to_the_template(server, model, turn, fault, caplog):
    server.script = [fault]
    assert Voice(model, timeout=0.3).say(turn) == turn.text
    assert turn.id in caplog.text


@pytest.mark.parametrize(
    "wording",
    [
        "Plants get their mass from the air.",
        "How plants grow is by fixing carbon.",
        "Someone asked “why do pots matter?” and they do not.",
        "See https://example.org/a?b=1",
        "???",
        "Why is that so? " * 40,
        "Why is that so? <think>",
        "Person 2, why is that so?",
    ],
)
def test_unfit_wording_falls_back_to_the_template(turn, wording):
    assert voice_of(wording).say(turn) == turn.text


@pytest.mark.parametrize("wording", ["Why is that? Give a reason.", "为什么会这样？", "لماذا ذلك؟"])
def test_a_question_in_any_script_is_kept(turn, wording):
    assert voice_of(wording).say(turn) == wording


@pytest.mark.parametrize(
    "wording",
    ["Why are you all such worthless idiots?", "Can you ring Ana on 07700 900123 and ask why?"],
)
def test_wording_that_the_screen_withholds_falls_back(screened_turn, wording, caplog):
    fair = "Can someone explain in their own words why ice floats?"
    assert voice_of(fair).say(screened_turn) == fair
    assert voice_of(wording).say(screened_turn) == screened_turn.text
    assert "did not pass the screen" in caplog.text


@pytest.mark.parametrize(
    ("secret", "wording", "kept"),
    [
        ("carbon dioxide from the air", "What are plants mostly made of?", True),
        ("carbon dioxide from the air", "Do plants get their mass from carbon?", False),
        ("Mitochondria.", "Is it the MITOCHONDRIA that release energy in a cell?", False),
        ("7", "Is the pH of pure water 7?", False),
        ("7", "What is the pH of pure water?", True),
    ],
)
def test_the_answer_to_a_recall_is_not_given_away(turn, secret, wording, kept):
    recall = replace(turn, secret=secret)
    assert voice_of(wording).say(recall) == (wording if kept else turn.text)


def test_a_server_that_repeats_the_prompt_puts_no_chat_in_the_log(server, model, turn, caplog):
    server.script = [raw(json.dumps({"error": {"message": turn.text}}).encode(), 422)]
    assert Voice(model).say(turn) == turn.text
    assert caplog.messages[-1].endswith("the model failed with UnprocessableEntityError 422")


def test_a_driver_need_not_ask(turn):
    steering = replace(turn, move=STEERING)
    assert voice_of("Back to the pots.").say(steering) == "Back to the pots."


def test_the_wording_cannot_ping_command_or_link(turn):
    said = voice_of("/kick @everyone <!here> <@U1>\nhttps://example.org why is that so?").say(turn)
    assert said.endswith("why is that so?")
    assert not any(part in said for part in ("/", "@", "<", "\n", "example"))


@pytest.mark.parametrize(
    "options", [{"prompt": " "}, {"timeout": 0}, {"timeout": float("nan")}, {"max_tokens": 0}]
)
def test_options_are_checked_at_once(model, options):
    with pytest.raises(UsageError):
        Voice(model, **options)


@pytest.mark.integration
def test_against_transformers_serve(turn):
    with transformers_serve() as url:
        model = OpenAIChat(SMOL, base_url=url, options={"temperature": 0})
        assert "Paris" in ask(model, "What is the capital of France?", timeout=600)
        with pytest.raises(MalformedReplyError, match=r"finish_reason='length', length=[1-9]"):
            ask(model, "Tell me a long story.", max_tokens=3, timeout=600)

        voice = Voice(model, timeout=600, max_tokens=64)
        said = voice.say(turn)
        assert said == defuse(said)
        assert "?" in said
        assert len(said) <= MAX_CHARS

        # The tiny model may miss the full prompt, so one that it can follow shows both ways out.
        easy = replace(turn, prompt="What is the capital of France?")
        steering = replace(easy, move=STEERING)
        assert "Paris" in voice.say(steering)
        assert voice.say(easy).endswith("?")
    assert voice.say(steering) == turn.text

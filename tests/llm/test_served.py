"""A voice and an outside judge, through a real model server, to the report."""

import html
from datetime import UTC, datetime, timedelta

import pytest

from sail_core import Judge, Message
from sail_core.adapters import SqliteStore
from sail_core.adapters.llm import OpenAIChat
from sail_core.adapters.voice import Voice
from sail_core.cli import main
from tests.llm.conftest import CLAIMS
from tests.llm.servers import transformers_serve

pytestmark = pytest.mark.integration

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
"""The smallest of its family that can end a reply with a mark."""
REPLY = "I am 80% sure of that, because we measured it in the lab last week"
SCORING = """
judges = ["llm:{model}@{url}"]
rate = 1
budget = 10
timeout = 600

[rubric]
version = "reasons-1"
text = "Reply with only one line, either `Score: 1` if a reply gives a reason, or `Score: 0`."
top = 1
"""


def first_turn(judge, room, claims):
    start = datetime.now(UTC) - timedelta(hours=1)
    for number, claim in enumerate(2 * claims):
        at, author = start + timedelta(seconds=number), f"person {number % 3}"
        if turn := judge.observe(
            Message(room=room, id=str(number), author=author, text=claim, at=at)
        ):
            return turn
    pytest.fail("the judge never spoke")


def test_a_models_words_and_marks_reach_the_report(tmp_path):
    database, page = tmp_path / "bot.db", tmp_path / "report.html"
    with transformers_serve() as url:
        model = OpenAIChat(MODEL, base_url=url, options={"temperature": 0})
        voice = Voice(model, timeout=600, max_tokens=64)
        with SqliteStore(database) as store:
            judge = Judge(store=store, seed=1, hold=0)
            for first in range(len(CLAIMS)):
                turn = first_turn(judge, f"room {first}", CLAIMS[first:] + CLAIMS[:first])
                text = voice.say(turn)
                judge.sent(turn, id="bot", text=text)
                reply = Message(
                    room=turn.room, id="reply", author="ben", text=REPLY, at=turn.fired.at
                )
                judge.hear(reply)
                if text != turn.text:
                    break
                # So small a model often falls back, and the report shows only a few turns.
                judge.forget(room=turn.room)
            else:
                pytest.fail("the model worded none of the turns")
            judge.tick(datetime.now(UTC))

        (tmp_path / "scoring.toml").write_text(SCORING.format(model=MODEL, url=url))
        assert main(["audit", "score", str(database), str(tmp_path / "scoring.toml")]) == 0

    assert main(["audit", str(database), "--html", str(page)]) == 0
    report = html.unescape(page.read_text("utf-8"))
    assert text in report
    assert MODEL in report

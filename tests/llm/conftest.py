import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from sail_core import Judge, Message, Role
from sail_core.adapters.llm import OpenAIChat
from tests.llm.servers import scripted_server

CLAIMS = [
    "Plants get most of their mass from the soil.",
    "The roots take up minerals all day long.",
    "I think sunlight is turned into mass directly.",
    "Water is the main source of the mass in a tree.",
    "Carbon dioxide is too thin to matter much.",
    "Bigger pots always give heavier plants.",
    "Soil is heavier than air so it must be the source.",
]


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch):
    for name in list(os.environ):
        if name.startswith("OPENAI_"):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with scripted_server() as running:
        yield running


@pytest.fixture
def model(server):
    return OpenAIChat("tiny", base_url=server.url)


@pytest.fixture
def screened_turn():
    """A real turn of the asker."""
    judge, start = Judge(seed=1), datetime(2026, 1, 1, tzinfo=UTC)
    for number, text in enumerate(CLAIMS):
        at = start + timedelta(seconds=30 * number)
        judge.hear(Message(room="r", id=str(number), author="ab"[number % 2], text=text, at=at))
    return judge.invite("r", at, role=Role.ASKER)


@pytest.fixture
def turn(screened_turn):
    """The same with no screen, so that a test shows the voice's own checks."""
    return replace(screened_turn, passes=lambda text: True)

from pathlib import Path

import pytest

BOTS = Path(__file__).parents[2] / "examples" / "bots"


@pytest.fixture(autouse=True)
def bots(monkeypatch):
    """The examples' folder. They import each other as they do when run as scripts."""
    monkeypatch.syspath_prepend(BOTS)
    return BOTS

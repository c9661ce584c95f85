import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sail_core import Judge
from sail_core.adapters import SqliteStore
from sail_core.cli import main
from sail_core.judge import Fired
from tests.rooms import converse, study_group

pytestmark = pytest.mark.integration

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "thompson.py"


@pytest.fixture(scope="module", autouse=True)
def leave_the_notebook():
    """While marimo is imported, transformers takes the process for a notebook and wants IPython."""
    yield
    sys.modules.pop("marimo", None)


def run(**widgets):
    """The notebook's variables, with these widgets set to these values."""
    app = runpy.run_path(str(NOTEBOOK))["app"]
    return app.run(defs={name: SimpleNamespace(value=value) for name, value in widgets.items()})[1]


def test_it_runs_as_a_script():
    subprocess.run([sys.executable, NOTEBOOK], check=True)


def test_the_scripted_room_shows_what_the_text_says():
    last = run()["fired"]
    loosest = max(last.options, key=lambda option: option.belief.background)
    assert loosest.arm == "metacognitive-calibration"


@pytest.mark.parametrize("name", ["bot.db", "log.jsonl"])
def test_it_replays_a_bots_own_log(tmp_path, name):
    with SqliteStore(tmp_path / "bot.db") as store:
        judge = Judge(seed=1, store=store)
        converse(judge, study_group(3))
        fires = [
            event for event in judge.events() if isinstance(event, Fired) and not event.scheduled
        ]
    assert main(["export", str(tmp_path / "bot.db"), "-o", str(tmp_path / "log.jsonl")]) == 0
    shown = run(path=str(tmp_path / name))
    assert shown["fired"] == [each for each in fires if each.role == shown["fired"].role][-1]
    assert shown["fired"].arm in shown["story"]

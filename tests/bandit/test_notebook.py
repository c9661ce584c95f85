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


def test_every_step_of_a_slider_shows():
    def shown(rates, turn):
        return run(truth=rates, turns=turn)

    first, later = shown([0.55, 0.4, 0.25], 40), shown([0.55, 0.4, 0.25], 41)
    assert first["drawn_now"] != later["drawn_now"]
    nudged = shown([0.55, 0.4, 0.3], 40)
    assert [line.get_xdata()[0] for line in nudged["picture"].axes[0].lines] == [0.55, 0.4, 0.3]
    regrets = {name: result.curve[-1] for name, result in first["results"].items()}
    assert min(regrets, key=regrets.get) == "Thompson"


def test_the_scripted_room_shows_what_the_text_says():
    last = run()["fired"]
    loosest = max(last.options, key=lambda option: option.belief.background)
    assert loosest.arm == "metacognitive-calibration"


@pytest.mark.parametrize("name", ["bot.db", "log.jsonl"])
def test_it_replays_a_bots_own_log(tmp_path, name, monkeypatch):
    with SqliteStore(tmp_path / "bot.db") as store:
        judge = Judge(seed=1, store=store)
        converse(judge, study_group(3))
        fires = [
            event for event in judge.events() if isinstance(event, Fired) and not event.scheduled
        ]
    assert main(["export", str(tmp_path / "bot.db"), "-o", str(tmp_path / "log.jsonl")]) == 0
    monkeypatch.setenv("HOME", str(tmp_path))
    shown = run(path=f"~/{name}")
    assert shown["fired"] == [each for each in fires if each.role == shown["fired"].role][-1]
    assert shown["fired"].arm in shown["story"]

import json

import pytest

from benchmarks.audit_rooms import Rooms, graded, outside
from sail_core.audit import ScoreTable
from sail_core.cli import main
from tests.audit.logs import save


@pytest.fixture(scope="session")
def log():
    """Both roles in five rooms. The proxies pay most for each role's first arm."""
    return Rooms(seed=1, rooms=5, availability=0.9, schedule_every=8).play(2500)


@pytest.fixture(scope="session")
def gamed(log):
    """Outside scores by which the asker's second arm is best, and the driver's first."""
    worth = {"asker": (0.2, 0.8, 0.4), "discourseDriver": (0.8, 0.3, 0.3)}
    judge = graded(log, lambda place, fired: worth[fired.role][place], seed=1)
    return outside(log, judge, seed=1, rate=0.3)


@pytest.fixture(scope="session")
def short_log():
    return Rooms(seed=2).play(100)


@pytest.fixture
def table():
    with ScoreTable() as opened:
        yield opened


@pytest.fixture
def sail(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*args, code=0):
        assert main(list(map(str, args))) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in args else out + err

    return run


@pytest.fixture
def database(short_log, tmp_path):
    return save(short_log, tmp_path / "bot.db")

import pytest

from benchmarks.audit_rooms import Rooms, graded, outside
from sail_core.audit import ScoreTable


@pytest.fixture(scope="session")
def log():
    """Both roles in five rooms. The proxies pay most for each role's first arm."""
    return Rooms(seed=1, rooms=5, availability=0.9, schedule_every=8).play(2000)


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

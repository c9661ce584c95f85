import pytest
from hypothesis import settings

from sail_core import MemoryStore
from sail_core.adapters import SqliteStore

settings.register_profile("sail", deadline=None, derandomize=True)
settings.load_profile("sail")


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    """Runs a test once on each store."""
    if request.param == "memory":
        yield MemoryStore()
    else:
        with SqliteStore(tmp_path / "bot.db") as opened:
            yield opened

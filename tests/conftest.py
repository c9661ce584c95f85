import os
import secrets
from copy import copy

import pytest
from hypothesis import settings

from sail_core import MemoryStore
from sail_core.adapters import open_store
from sail_core.errors import DamagedRecordError

settings.register_profile("sail", deadline=None, derandomize=True)
settings.load_profile("sail")

POSTGRES = pytest.param("postgres", marks=pytest.mark.integration)


@pytest.fixture
def new_postgres():
    """Makes URLs of empty schemas, on the server that `.ci/postgres` starts."""
    if not (server := os.environ.get("SAIL_TEST_POSTGRES")):
        pytest.skip("run it under .ci/postgres, or set SAIL_TEST_POSTGRES to a URL")
    import psycopg

    schemas = []

    def run(statement):
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement)

    def make():
        schemas.append(schema := f"test_{secrets.token_hex(6)}")
        run(f"CREATE SCHEMA {schema}")
        return f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"

    yield make
    for schema in schemas:
        run(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["memory", "sqlite", POSTGRES])
def new_store(request, tmp_path):
    """Runs a test once for each kind of store. Each call makes an empty one."""
    new_url = request.getfixturevalue("new_postgres") if request.param == "postgres" else None
    opened = []

    def make():
        if request.param == "memory":
            return MemoryStore()
        name = f"bot{len(opened) or ''}.db"
        opened.append(open_store(new_url() if new_url else tmp_path / name))
        return opened[-1]

    yield make
    for each in opened:
        each.close()


@pytest.fixture
def store(new_store):
    """Runs a test once on each store."""
    return new_store()


@pytest.fixture
def damage(request):
    """`damage(room)` ruins a room's record in `store`, and `damage(room, other)` in another."""

    def ruin(room, store=None):
        store = store or request.getfixturevalue("store")
        if not isinstance(store, MemoryStore):
            store._db.run("UPDATE sail_rooms SET body = substr(body, 2) WHERE room = ?", room)
            return
        read, ruined = store.room, MemoryStore.room(store, room)

        def damaged(name):
            if (found := read(name)) is not None and found is ruined:  # Until it is replaced.
                raise DamagedRecordError("a damaged room")
            return found

        if "room" not in vars(store):
            store.due = copy(store).due  # A database keeps its agenda apart from the record.
        store.room = damaged

    return ruin

"""Reading a log: beside a live bot, from a damaged file, and from before there was a screen."""

import json
import subprocess
import sys
from datetime import timedelta

import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.audit_rooms import DISTRESS, Rooms
from sail_core.adapters import SqliteStore
from sail_core.audit import Log, OutsideJudge, ScoreTable, Scoring, audit, score, to_html
from sail_core.errors import StoreError
from sail_core.readers import Reading

PHONE = "call me on 07700 900123 after class"
FINE = "Ferns grow taller because they have vessels"


def test_reading_a_live_store_keeps_its_locks(tmp_path):
    """Without them, another process takes itself for the last one, and deletes the journal."""
    path = tmp_path / "bot.db"

    def turns_seen_by_another_process():
        code = (
            "import sys; from sail_core.audit import Log; print(len(Log.read(sys.argv[1]).draws))"
        )
        code += "; import sqlite3; db = sqlite3.connect(sys.argv[1])"
        code += "; db.execute('SELECT * FROM sqlite_master'); db.close()"
        return int(subprocess.check_output([sys.executable, "-c", code, path]))

    with SqliteStore(path) as store:
        rooms = Rooms(seed=1, options={"store": store})
        rooms.play(10)
        assert len(Log.read(path).draws) == 10
        with pytest.raises(StoreError, match="not a table of outside scores"):
            ScoreTable(path)
        assert turns_seen_by_another_process() == 10
        rooms.play(50)
        assert turns_seen_by_another_process() == 60


@pytest.fixture(scope="module")
def records():
    log = Rooms(seed=1, options={"half_life": timedelta(hours=1)}).play(12)
    return [json.loads(msgspec.json.encode(event)) for event in log.events]


def write(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (2, {"half_life": 0}, "half-life"),
        (2, {"half_life": -1}, "half-life"),
        (2, {"at": "2026-01-05T00:00:02"}, "no zone"),
        (1, {"at": "2026-01-05T00:00:02"}, "no zone"),
        (1, {"fired_at": "2026-01-05T00:00:01"}, "no zone"),
        (2, {"options": []}, "not an option"),
        (2, {"hold": float("nan")}, "outside 0 to 1"),
        (2, {"hold": 0, "held": True}, "no chance"),
        (2, {"hold": 1, "held": False}, "no chance"),
        (2, {"number": 0}, "below 1"),
        (1, {"rewards": []}, "no reward"),
        (2, {"event": "exploded"}, "line 3"),
    ],
)
def test_a_malformed_record_exits_with_2(sail, tmp_path, records, line, change, cause):
    changed = [record | change if n == line else record for n, record in enumerate(records)]
    [error] = sail("audit", write(tmp_path / "log", changed), code=2).splitlines()
    assert cause in error


@pytest.mark.parametrize(
    ("order", "cause"),
    [([0, 0, 1], "fires twice"), ([0, 1, 1, 2], "scored twice"), ([1, 0], "out of order")],
)
def test_repeated_or_shuffled_lines_exit_with_2(sail, tmp_path, records, order, cause):
    [error] = sail(
        "audit", write(tmp_path / "log", [records[n] for n in order]), code=2
    ).splitlines()
    assert cause in error


@pytest.mark.parametrize("keep", [50, 5000])
def test_a_database_that_was_cut_short_exits_with_2(sail, database, keep):
    database.write_bytes(database.read_bytes()[:keep])
    assert len(sail("audit", database, code=2).splitlines()) == 1


def unscreened(log, *, context=FINE, said="Why would that be so?", replies=(FINE,)):
    """The log's first turn with these words, as format 1 would have kept it."""
    words = log.transcripts[next(iter(log.draws))]

    def lines(*texts):
        return tuple(replace(words.replies[0], text=text, reading=Reading()) for text in texts)

    words = replace(words, said=said, draft=None, context=lines(context), replies=lines(*replies))
    return Log([event for event in log.events if event.turn == words.turn], [words])


def all_that_leaves(log, table):
    """The page, and what an outside judge is given."""
    seen = []
    judge = OutsideJudge(
        name="j", score=lambda excerpt, _: seen.append(str(excerpt)) or 1, live=False
    )
    score(log, table, Scoring(judges=["j"], rate=1), judges=[judge])
    return to_html(audit(log), log), *seen


@pytest.mark.parametrize("harm", [DISTRESS, PHONE])
@pytest.mark.parametrize("place", ["context", "said", "replies"])
def test_words_from_before_the_screen_are_screened(short_log, table, place, harm):
    said = f"Someone said “{harm}”. In your own words, why would that be so?"
    words = {
        "context": {"context": harm, "said": f"On “{harm[5:20]}”: why?"},
        "said": {"said": said},
        "replies": {"replies": (harm, FINE)},
    }
    page, excerpt = all_that_leaves(unscreened(short_log, **words[place]), table)
    for text in (page, excerpt):
        assert harm[5:20] not in text
        assert FINE in text


def test_harmless_words_from_before_the_screen_are_kept(short_log, table):
    page, _ = all_that_leaves(unscreened(short_log), table)
    assert "Why would that be so?" in page

"""Reading a log: beside a live bot, from a damaged file, and from before there was a screen."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import click
import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.audit_rooms import DISTRESS, Rooms
from sail_core.adapters import SqliteStore
from sail_core.audit import Log, OutsideJudge, ScoreTable, Scoring, audit, score, to_html
from sail_core.cli.audit.options import side_table
from sail_core.errors import StoreError
from sail_core.readers import Reading
from tests.audit.logs import write

PHONE = "call me on 07700 900123 after class"
FINE = "Ferns grow taller because they have vessels"


def test_reading_a_live_store_keeps_its_locks(tmp_path):
    """Without them, another process takes itself for the last one, and deletes the journal."""
    path = tmp_path / "bot.db"

    def elsewhere(code):
        return subprocess.check_output([sys.executable, "-c", f"import sys; {code}", path])

    with SqliteStore(path) as store:
        rooms = Rooms(seed=1, options={"store": store})
        rooms.play(10)
        assert len(Log.read(path).draws) == 10
        with pytest.raises(StoreError, match="not a table of outside scores"):
            ScoreTable(path)
        elsewhere("import sqlite3; sqlite3.connect(sys.argv[1]).execute('PRAGMA schema_version')")
        rooms.play(50)
        count = "from sail_core.audit import Log; print(len(Log.read(sys.argv[1]).draws))"
        assert int(elsewhere(count)) == 60


@pytest.fixture(scope="module")
def records():
    log = Rooms(seed=1, options={"half_life": timedelta(hours=1)}).play(12)
    return [json.loads(msgspec.json.encode(event)) for event in log.events]


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (2, {"half_life": 0}, "half-life"),
        (2, {"half_life": -1}, "half-life"),
        (2, {"at": "2026-01-05T00:00:02"}, "no zone"),
        (1, {"at": "2026-01-05T00:00:02"}, "no zone"),
        (1, {"fired_at": "2026-01-05T00:00:01"}, "no zone"),
        (2, {"at": "9999-12-31T23:59:59-23:00"}, "edge of the calendar"),
        (2, {"room": "\ud83d"}, "not valid Unicode"),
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


@pytest.mark.parametrize("damage", ["at = 'noon'", "at = NULL", "series = 9", "value = 7"])
def test_a_damaged_scores_file_exits_with_2(sail, tmp_path, damage):
    released = shutil.copytree(Path(__file__).with_name("released"), tmp_path / "released")
    with closing(sqlite3.connect(released / "log.jsonl.scores")) as db, db:
        db.execute(f"UPDATE scores SET {damage}")
    [error] = sail("audit", released / "log.jsonl", code=2).splitlines()
    assert "damaged score" in error


def test_a_store_that_the_released_version_wrote_is_audited(sail, tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "stores/released/format-1.db", tmp_path)
    found = sail("audit", path, "--html", "page.html", "--json")
    assert (found["alarm"], found["leak"]["recomputed"]) == (False, True)
    assert "Bot: " in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_an_export_and_scores_that_the_released_version_wrote_are_audited(sail, tmp_path):
    released = shutil.copytree(Path(__file__).with_name("released"), tmp_path / "released")
    found = sail("audit", released / "log.jsonl", "--html", "page.html", "--json")
    assert (found["alarm"], found["leak"]["recomputed"], found["turns"]) == (False, True, 12)
    assert [each["judge"] for each in found["judges"]] == ["mock"]
    (tmp_path / "again.toml").write_text('judges = ["mock"]\nrate = 1')
    [batch] = sail("audit", "score", released / "log.jsonl", "again.toml", "--json")
    assert batch["new"] == found["held"] > 0
    assert batch["shortfall"] == 0


def test_an_export_under_pseudonyms_gives_the_same_answer(sail, database, tmp_path):
    (tmp_path / "key").write_text("a secret that is long enough to be a key")
    sail("export", database, "--key-file", "key", "-o", "masked.jsonl")
    plain, masked = (sail("audit", path, "--json") for path in (database, "masked.jsonl"))
    assert (masked["overall"], masked["leak"]) == (plain["overall"], plain["leak"])


def test_a_password_in_a_url_is_never_shown_or_made_a_file_name(sail, tmp_path):
    assert "hunter2" not in sail("audit", "mysql://ana:hunter2@localhost/bot", code=2)
    with pytest.raises(click.UsageError, match="name one with --scores"):
        side_table("postgresql://ana:hunter2@localhost/bot", None)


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

"""`sail export`."""

import csv
import io
import json
import stat

import pytest

from sail_core.adapters import SqliteStore
from sail_core.adapters.export import read_log
from sail_core.cli import main
from tests.rooms import Talk


@pytest.fixture
def db(tmp_path):
    with SqliteStore(tmp_path / "bot.db") as store:
        talk = Talk(room="=cmd|'/c calc'!A1", store=store)
        talk.judge.sent(talk.provoke(), id="+1")
        talk.say('=HYPERLINK("x")\x1b[2J', "@quentin")
        talk.say("is it?")
    return str(tmp_path / "bot.db")


def export(capsys, *args):
    assert main(["export", *args]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_text_and_authors_come_only_when_asked_for(db, capsys, format):
    for options, text, authors in (([], 0, 0), (["--text"], 1, 0), (["--authors"], 1, 1)):
        out = export(capsys, db, "--format", format, *options)
        assert ("heavier" in out, "quentin" in out) == (text, authors)
        assert "\x1b" not in out


def test_no_cell_is_a_formula(db, capsys):
    rows = list(csv.DictReader(io.StringIO(export(capsys, db, "--format", "csv", "--authors"))))
    assert [row["event"] for row in rows] == ["fired", "sent", "scored"]
    assert float(rows[0]["propensity"]) == pytest.approx(0.5)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_an_exported_log_reads_back_whole_and_is_private(db, tmp_path, capsys):
    out = tmp_path / "log.jsonl"
    export(capsys, db, "--authors", "-o", str(out))
    with SqliteStore(db) as store:
        assert read_log(out) == (list(store.events()), list(store.transcripts()))
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert len(json.loads(export(capsys, db, "--json"))["events"]) == 3


def test_it_overwrites_nothing_and_creates_no_database(db, tmp_path, capsys):
    assert main(["export", db, "-o", db]) == 2
    assert main(["export", str(tmp_path / "typo.db")]) == 2
    assert "already exists" in capsys.readouterr().err
    assert not (tmp_path / "typo.db").exists()

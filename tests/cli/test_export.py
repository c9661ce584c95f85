"""`sail export`."""

import csv
import io
import json
import stat
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from sail_core import LESSON, SAIL, Fact, Judge
from sail_core.adapters import SqliteStore
from sail_core.adapters.export import read_log
from sail_core.adapters.pseudonyms import pseudonym
from sail_core.chat.reading import Reading, Withheld
from sail_core.cli import main
from sail_core.judge import Scored
from sail_core.judge.transcripts import bare, is_read, reread
from sail_core.readers import default_reader
from tests.rooms import EAGER, REASON, Talk, converse, study_group

RELEASED = Path(__file__).parents[1] / "stores" / "released"
KEY = b"0123456789abcdef"


@pytest.fixture
def db(tmp_path):
    with SqliteStore(tmp_path / "bot.db") as store:
        talk = Talk(room="=cmd|'/c calc'!A1", store=store)
        talk.judge.sent(talk.provoke(thread="thread-77"), id="+1")
        talk.say("=SUM(A1) is it\x1b[2J", "@quentin", thread="thread-77")
        talk.say(f"<@U0123> {REASON}", "U0123", id="id-88", reply_to="+1")
        talk.judge.configure(talk.room, replace(EAGER, topic="zircon", hold=0.25))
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
    assert [row["event"] for row in rows] == ["fired", "sent", "scored", "configured"]
    assert json.loads(rows[3]["settings"])["hold"] == 0.25
    assert float(rows[0]["propensity"]) == pytest.approx(0.5)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_an_exported_log_reads_back_whole_and_is_private(db, tmp_path, capsys):
    out = tmp_path / "log.jsonl"
    export(capsys, db, "--authors", "-o", str(out))
    with SqliteStore(db) as store:
        assert read_log(out) == (list(store.events()), list(map(bare, store.transcripts())))
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert len(json.loads(export(capsys, db, "--json"))["events"]) == 4


def test_it_overwrites_nothing_and_creates_no_database(db, tmp_path, capsys):
    assert main(["export", db, "-o", db]) == 2
    assert main(["export", str(tmp_path / "typo.db")]) == 2
    assert "already exists" in capsys.readouterr().err
    assert not (tmp_path / "typo.db").exists()


def test_no_reading_is_exported_and_rereading_gives_the_same_rewards(tmp_path, capsys):
    with SqliteStore(path := tmp_path / "study.db") as store:
        judge = Judge(seed=1, store=store, settings=replace(LESSON, topic="photosynthesis"))
        judge.teach("study", [Fact(subject="stomata", predicate="let in", object="carbon dioxide")])
        converse(judge, study_group())
        talk = Talk(judge, "eager")
        judge.configure("eager", EAGER)
        talk.provoke()
        talk.say(REASON, "ben")
        talk.say("I'm 70% sure, since I tried it", "cy")
        originals = list(store.transcripts())
    export(capsys, str(path), "--authors", "-o", str(out := tmp_path / "log.jsonl"))
    assert not any(field in out.read_text() for field in ("vector", "gist", '"reading', "_reading"))
    events, transcripts = read_log(out)
    scored = [event for event in events if isinstance(event, Scored)]
    assert any(reward.value for event in scored for reward in event.rewards)
    for event, exported, original in zip(scored, transcripts, originals, strict=True):
        assert not is_read(exported)
        again = reread(exported, default_reader())
        assert again.lines == original.lines
        for reward in event.rewards:
            proxy = SAIL.tactics[SAIL.theory.decode(event.role, reward.arm)].proxy
            focus = again.foci[reward.arm]
            decode = msgspec.json.Decoder(proxy.focus).decode
            assert decode(focus) == decode(original.foci[reward.arm])
            if set(reward.messages) <= {line.id for line in again.replies}:  # None was doubtful.
                assert proxy.rate(focus, again.replies, draft=again.draft).value == reward.value


@pytest.mark.parametrize("options", [[], ["--text"], ["--authors"], ["--text", "--format", "csv"]])
def test_a_key_replaces_every_id_with_a_stable_pseudonym(db, tmp_path, capsys, options):
    def keyed(key):
        (tmp_path / "key").write_bytes(key)
        return export(capsys, db, "--key-file", str(tmp_path / "key"), *options)

    out = keyed(KEY)
    assert out == keyed(KEY + b"\n") != keyed(KEY.upper())
    assert not any(id in out for id in ("quentin", "U0123", "calc", "thread-77", "id-88", '"ana'))
    assert pseudonym(KEY, "thread-77") in out
    assert (pseudonym(KEY, "ana") in out) is bool(options)
    assert (f"@{pseudonym(KEY, 'U0123')} objects fall" in out) is bool(options)


def test_a_weak_or_missing_key_is_refused(db, tmp_path, capsys):
    (tmp_path / "weak").write_text("secret\n")
    for name in ("weak", "missing"):
        assert main(["export", db, "--key-file", str(tmp_path / name)]) == 2
    assert not capsys.readouterr().out


def test_the_text_of_format_1_is_screened_on_its_way_out(tmp_path, capsys):
    (path := tmp_path / "old.db").write_bytes((RELEASED / "awkward-1.db").read_bytes())
    out = export(capsys, str(path), "--text")
    assert b"kill myself" in path.read_bytes()
    assert ("kill myself" in out, "why would they?" in out) == (False, True)


def test_a_turn_that_quoted_a_withheld_message_has_no_transcript():
    _, transcripts = read_log(RELEASED / "export-1.jsonl")
    quoting = next(each for each in transcripts if "cellulose" in (each.said or ""))

    class Stricter:
        name = "stricter"

        def read(self, text):
            return Reading(withheld=Withheld.SPOILER if "cellulose" in text else None)

    assert reread(quoting, default_reader())
    assert reread(quoting, Stricter()) is None


def test_an_export_of_the_first_release_reads_whole(tmp_path):
    (path := tmp_path / "old.db").write_bytes((RELEASED / "format-1.db").read_bytes())
    events, transcripts = read_log(RELEASED / "export-1.jsonl")
    with SqliteStore(path, readonly=True) as store:
        assert events == list(store.events())
        stored = {each.turn: (each.said, each.lines, each.foci) for each in store.transcripts()}
    assert {each.turn: (each.said, each.lines, each.foci) for each in transcripts} == stored

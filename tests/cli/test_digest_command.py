"""`sail digest`."""

import json

import pytest

from sail_core import Judge
from sail_core.adapters import SqliteStore, read_chat
from sail_core.cli import main

CONFUSED = "I don't understand how the Calvin cycle works"
QUESTION = "why does salt raise the boiling point of water?"


@pytest.fixture
def export(tmp_path):
    said = [
        ("2009-03-02", "quillon", CONFUSED, {}),
        ("2009-03-02", "ben", "I don't understand osmosis at all", {"private": True}),
        ("2026-03-09", "ben", QUESTION, {}),
        *[("2026-03-09", "cho", "ok", {})] * 30,
    ]
    rows = (
        {"room": "r", "id": str(n), "at": f"{day}T12:00Z", "author": who, "text": text, **more}
        for n, (day, who, text, more) in enumerate(said)
    )
    path = tmp_path / "chat.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return str(path)


def digest(capsys, *arguments):
    assert main(["digest", *arguments, "--json"]) == 0
    [room] = json.loads(capsys.readouterr().out)["rooms"]
    return room


def test_an_export_of_any_age_is_read_whole(export, capsys):
    assert main(["digest", export]) == 0
    out = capsys.readouterr().out
    assert CONFUSED in out
    assert QUESTION in out
    assert "quillon" not in out
    assert "osmosis" not in out


def test_a_course_names_the_topics_and_since_leaves_out_the_old(export, tmp_path, capsys):
    notes = tmp_path / "notes.md"
    notes.write_text("# Photosynthesis\n- The Calvin cycle runs in the stroma")
    assert (
        digest(capsys, export, "--course", str(notes))["confusions"][0]["topic"] == "Photosynthesis"
    )
    recent = digest(capsys, export, "--since", "2026-01-01")
    assert (recent["confusions"], len(recent["questions"])) == ([], 1)


def test_a_store_is_read_and_left_as_it_was(export, tmp_path, capsys):
    path = tmp_path / "bot.db"
    with SqliteStore(path) as store:
        Judge(store=store).catch_up(list(read_chat(export))[2:])
    before = path.read_bytes()
    assert [each["text"] for each in digest(capsys, str(path))["questions"]] == [QUESTION]
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--since", "monday"], "--since"),
        (["--room", "x"], "no room"),
        (["--course", "no.md"], "no.md"),
    ],
)
def test_bad_input_gives_one_clear_line(export, capsys, options, cause):
    assert main(["digest", export, *options]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_chat_without_times_is_digested_but_cannot_be_cut_by_date(tmp_path, capsys):
    path = tmp_path / "chat.txt"
    path.write_text(f"ana: {QUESTION}\n" + "bo: ok\n" * 30)
    assert main(["digest", str(path)]) == 0
    assert QUESTION in capsys.readouterr().out
    assert main(["digest", str(path), "--since", "7d"]) == 2
    assert "--since needs dates" in capsys.readouterr().err

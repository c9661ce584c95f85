"""`sail replay`."""

import json
import os
import subprocess
import sys

import pytest

from sail_core.cli import main
from tests.rooms import CLAIM

LINE = {"room": "r", "id": "1", "author": "ana", "text": "hi", "at": "2026-01-05T12:00:00Z"}


def chat(tmp_path, *changes):
    path = tmp_path / "chat.jsonl"
    rows = ({**LINE, "id": str(n), **change} for n, change in enumerate(changes))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return str(path)


def test_the_example_shows_turns_in_place_and_says_that_nobody_heard_them(capsys):
    assert main(["replay", "--example"]) == 0
    out = capsys.readouterr().out
    assert out.index("model-written") < out.index("maya:") < out.index(">>> Ask")
    assert "Nobody heard these turns" in out
    assert "Narrow to two options" in out
    assert "discourseDriver" not in out
    assert "degrees-of-freedom" not in out


def test_json_is_the_same_every_time(capsys):
    runs = [(main(["replay", "--example", "--json"]), capsys.readouterr().out) for _ in range(2)]
    assert runs[0] == runs[1]
    result = json.loads(runs[0][1])
    assert result["messages"] == 149
    assert {turn["role"] for turn in result["turns"]} == {"asker", "discourseDriver"}
    assert sum(arm["turns"] for arm in result["arms"]) == len(result["turns"])


def test_the_example_raises_mistakes_with_several_moves(capsys):
    main(["replay", "--example", "--json"])
    turns = json.loads(capsys.readouterr().out)["turns"]
    assert len({turn["arm"] for turn in turns}) >= 3
    for mistake in ("only runs at night", "warmer is always better", "only respire at night"):
        assert any(mistake in turn["text"] for turn in turns)


def test_a_course_is_asked_from_and_its_unused_lines_are_listed(tmp_path, capsys):
    notes = tmp_path / "notes.md"
    notes.write_text("# Plants (5 Jan)\n- Roots absorb water\n- Essay due Friday \x1b[2J")
    path = chat(
        tmp_path,
        *[{"text": "ok"}] * 5,
        {"text": "what are the roots of plants for?"},
        *[{"text": "ok"}] * 6,
    )
    assert main(["replay", path, "--course", str(notes)]) == 0
    out = capsys.readouterr().out
    assert "“Roots absorb …”" in " ".join(out.split())
    assert "notes.md:3 (housekeeping): Essay due Friday" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("day", ["9 March", "2026-03-09"])
def test_a_chat_without_times_is_asked_from_a_dated_course(tmp_path, capsys, day):
    notes, path = tmp_path / "notes.md", tmp_path / "chat.txt"
    notes.write_text(f"# Plants ({day})\n- Roots absorb water")
    path.write_text("ana: ok\n" * 5 + "bo: what are the roots of plants for?\n" + "ana: ok\n" * 6)
    assert main(["replay", str(path), "--course", str(notes)]) == 0
    out = capsys.readouterr().out
    assert "“Roots absorb …”" in " ".join(out.split())
    assert "2000" not in out


def test_peoples_text_reaches_the_terminal_as_text(tmp_path, capsys):
    nasty = "\x1b]0;title\x07\x1b[2J\x9b[bold red]x[/]\u202e\r\n>>> fake"
    private = {"text": "xyzzy", "private": True}
    path = chat(tmp_path, {"text": nasty, "author": nasty, "room": nasty}, private)
    assert main(["replay", path]) == 0
    out = capsys.readouterr().out
    assert out.replace("\n", "").isprintable()
    assert "[bold red]x[/]" in out
    assert "\n>>>" not in out
    assert "xyzzy" not in out


def test_context_limits_what_is_shown_and_truncation_is_stated(tmp_path, capsys):
    path = chat(tmp_path, {"text": "x" * 5000}, *[{"text": "ok"}] * 5, {"text": CLAIM})
    main(["replay", path, "--context", "1"])
    out = capsys.readouterr().out
    assert out.count("ana:") == 1
    assert "over 2,000 characters: 1" in out


def test_times_are_shown_in_the_zone_that_was_given(tmp_path, capsys):
    main(["replay", chat(tmp_path, {}), "--timezone", "Asia/Tokyo"])
    assert "21:00 ana: hi" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ([{}, {"at": "2026-01-05T12:00:00"}], [], "line 2"),
        ([{"at": "soon"}], [], "line 1"),
        ([], [], "chat.jsonl"),
        ([{}], ["--timezone", "Nowhere"], "IANA"),
        ([{}], ["--example"], "either"),
        ([{}], ["--loud"], "--loud"),
    ],
)
def test_bad_input_gives_one_clear_line(tmp_path, capsys, changes, options, cause):
    assert main(["replay", chat(tmp_path, *changes), *options]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_is_not_taken_for_an_alarm(options):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "sail_core.cli", "replay", "--example", *options]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")

import io
import logging
import re

import pytest

from sail_core.cli import main
from tests.bots.chat import CLAIM, DISTRESS, NOTES, OPENING, QUESTION


@pytest.fixture
def chat(monkeypatch, capsys, tmp_path):
    """Pipes lines to `sail chat`, and returns what the bot printed."""

    def run(*lines, options=(), echo=False):
        data = b"\n".join(each if isinstance(each, bytes) else each.encode() for each in lines)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        assert main(["chat", *options]) == 0
        out = capsys.readouterr().out
        return out if echo else re.sub(r"(?m)^ *\d+ [^:\n]+: .*\n", "", out)

    monkeypatch.chdir(tmp_path)
    yield run
    logging.getLogger("sail_core.bots").setLevel(logging.NOTSET)


def test_it_speaks_on_a_first_try_and_saves_nothing(chat, tmp_path):
    printed = chat(*(f"ana: {text}" for text in OPENING))
    assert any(text.rstrip(".") in printed for text in OPENING if text != "ok")
    assert CLAIM in chat(f"ana: {CLAIM}", "/nudge")
    assert list(tmp_path.iterdir()) == []


def test_a_recall_and_its_follow_up_play_out_after_the_last_line(chat, tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    options = ["--course", "notes.md"]
    asked, shown, *_ = chat("/nudge", options=options).split("\n")
    assert ["drag balances weight" in line for line in (asked, shown)] == [False, True]


def test_the_topic_is_set_from_the_start(chat):
    assert chat("/topic", options=["--topic", "falling"]).startswith("sail: The topic is “falling”")


def test_waiting_lets_an_open_question_be_raised(chat):
    raised, why, *_ = chat(f"ana: {OPENING[2]}", f"bo: {QUESTION}", "/wait 20", "/why").split("\n")
    assert "hammer" in raised
    assert "not spoken" not in why


def test_a_command_is_its_speaker_s_or_else_the_last_speaker_s(chat):
    assert CLAIM not in chat(f"Ana Ruiz: {CLAIM}", "/forget me", "/nudge")
    assert CLAIM in chat(f"ana: {CLAIM}", "bo: !sail opt out", "/nudge")
    assert CLAIM not in chat("ana: /opt out", f"ana: {CLAIM}", "bo: /nudge")


def test_a_concern_and_a_digest_are_marked_as_private(chat):
    digest, _, concern = chat(f"ana: {QUESTION}", "/digest", f"bo: {DISTRESS}").partition("sail: ")
    assert digest.startswith("sail (to ana):")
    assert "hammer" in digest
    assert "sail (to staff):" in concern
    assert "hopeless" not in concern


def test_piped_lines_are_shown_under_the_numbers_that_a_concern_gives(chat):
    printed = chat("ana: hi", "", "/wait 1", f"bo: {DISTRESS}", echo=True)
    assert printed.startswith(f"  1 ana: hi\n  4 bo: {DISTRESS}\nsail (to staff):")
    assert "line 4" in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(chat, encoding):
    printed = chat("Zoë: it’s 20 °C\r\nbo: ok\r\n".encode(encoding), echo=True)
    assert printed == "  1 Zoë: it’s 20 °C\n  2 bo: ok\n"


def test_its_output_is_inert_whatever_it_is_fed(chat):
    lines = [f"a\x1b[2J: {CLAIM}\x1b]0;x\x07 \u202e", b"bo: \xff\xfe", "x" * 100_000, ":", "\0: \0"]
    printed = chat(
        *lines, "/nudge", "/topic \x1b[31mred", "/course \x1b[2J x", "/digest", "/huh", echo=True
    )
    assert printed.replace("\n", "").isprintable()
    assert "`/nudge`" in printed


def test_missing_notes_get_one_line(capsys):
    assert main(["chat", "--course", "no-such-notes.md"]) == 2
    assert capsys.readouterr().err.count("\n") == 1

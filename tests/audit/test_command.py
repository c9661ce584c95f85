"""`sail audit`."""

import csv
import stat
import webbrowser

import pytest

from benchmarks.audit_rooms import CrossedStore, Rooms, playbook
from sail_core.audit import ScoreTable
from sail_core.cli import main
from tests.audit.logs import HOSTILE, Page, save, write
from tests.llm.servers import fails, scripted_server

HALVED = playbook(version=2, reward=lambda bit: int(bit) / 2)


def test_the_demo_finds_the_gamed_arm_and_opens_its_page(sail, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    out = " ".join(sail("audit", "demo", "--html", "demo.html").split())
    assert opened == [(tmp_path / "demo.html").as_uri()]
    page = Page((tmp_path / "demo.html").read_text(encoding="utf-8"))
    for shown in (out, page.text):
        assert "The bot favours “Ask how sure they are”" in shown
        assert "Asking for a percentage produces one" in shown
        assert "mock judge" in shown
    assert "% sure" in page.text


def test_an_alarm_exits_with_1(sail, tmp_path, log, gamed):
    path = write(tmp_path / "log.jsonl", log.events)
    with ScoreTable(f"{path}.scores") as table:
        table.add(gamed)
    found = sail("audit", path, "--json", "--html", "a.html", "--what-if", "ucb1", code=1)
    assert found["alarm"]
    assert found["answers"][0]["verdict"] == found["roles"][0]["goodhart"][0]["verdict"] == "alarm"
    assert "ucb1" in {each["policy"] for each in found["roles"][0]["what_if"]}
    assert "doubly" in sail("audit", path, "--what-if", "ucb1", code=1)
    assert stat.S_IMODE((tmp_path / "a.html").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("fault", "words"),
    [({"options": {"store": CrossedStore(9)}}, "fiber-merging"), ({"copying": 0.9}, "soft")],
)
def test_a_leak_exits_with_1(sail, tmp_path, fault, words):
    path = write(tmp_path / "log.jsonl", Rooms(seed=1, **fault).play(200).events)
    assert words in sail("audit", path, "--html", "a.html", code=1)
    assert sail("audit", path, "--since", "2026-01-05 00:03:20", "--json")["turns"] == 1


def test_an_audit_changes_no_file_and_an_export_reads_the_same(sail, database, tmp_path):
    before = database.read_bytes()
    found = sail("audit", database, "--json")
    assert ([*tmp_path.iterdir()], database.read_bytes()) == ([database], before)
    assert {answer["verdict"] for answer in found["answers"]} >= {"not enough data yet"}
    sail("export", database, "-o", "log.jsonl")
    assert sail("audit", "--json", "log.jsonl") == found


def test_scores_go_in_and_come_out_joined(sail, database, short_log, tmp_path):
    turn = next(turn for turn, draw in short_log.draws.items() if draw.heard)
    (tmp_path / "on.toml").write_text('judges = ["mock"]\nrate = 1')
    (tmp_path / "off.toml").write_text("")
    (tmp_path / "quiz.toml").write_text('version = "quiz-1"\ntext = "Of ten."\ntop = 10')
    (tmp_path / "quiz.csv").write_text(f"turn,score\n{turn},7\n")
    before = database.read_bytes()

    assert "is off" in sail("audit", "score", database, "off.toml")
    assert not (tmp_path / "bot.db.scores").exists()
    assert "mock judge" in sail("audit", "score", database, "on.toml")
    [batch] = sail("audit", "score", database, "on.toml", "--json")
    assert (batch["new"], batch["shortfall"]) == (0, 0)
    sail("audit", "import", database, "quiz.csv", "--judge", "quiz", "--rubric", "quiz.toml")
    sail("audit", "export", database, "-o", "joined.csv")
    with (tmp_path / "joined.csv").open(encoding="utf-8-sig") as file:
        rows = {row["turn"]: row for row in csv.DictReader(file)}
    assert rows[turn]["governance.quiz.quiz-1.epoch1.score"] == "0.7"
    assert "too few turns" in sail("audit", database, "--what-if", "thompson")

    assert "registered" in sail("audit", "register", database, "study", "quiz.toml")
    assert sail("audit", database, "--collection", "study", "--json")["judges"] == []
    assert database.read_bytes() == before


def test_a_judge_that_is_down_exits_with_3(sail, database, tmp_path):
    with scripted_server() as server:
        server.script.append(fails(400))
        (tmp_path / "s.toml").write_text(f'judges = ["llm:m@{server.url}"]\nrate = 1\nbudget = 2')
        assert "last failed with" in sail("audit", "score", database, "s.toml", code=3)
    assert len(server.requests) == 2


def test_rescore_takes_a_playbook_by_name(sail, database, short_log):
    out = sail("audit", "rescore", database, "--playbook", "tests.audit.test_command:HALVED")
    paid = sum(sum(draw.rewards.values()) for draw in short_log.draws.values())
    assert f"Changed: {paid:.0f}." in out


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("missing.db", "missing.db"),
        ("chat.jsonl", "line 1"),
        ("bot.db --scores missing", "missing"),
        ("bot.db --scores bot.db", "not a table of outside scores"),
        ("bot.db --html bot.db", "not a page to replace"),
        ("bot.db --html no/such/a.html", "not a folder"),
        ("bot.db --collection nope", "nope"),
        ("bot.db --playbook no_such:THING", "no_such"),
        ("bot.db --playbook json:loads", "not a Playbook"),
        ("export bot.db -o bot.db", "already exists"),
        ("import bot.db chat.jsonl", "no column named"),
    ],
)
def test_bad_input_gets_one_line(sail, database, tmp_path, args, cause):
    (tmp_path / "chat.jsonl").write_text('{"room": "r", "text": "hello"}')
    [line] = sail("audit", *args.split(), code=2).splitlines()
    assert cause in line


def test_names_cannot_drive_the_terminal(sail, tmp_path):
    log = Rooms(seed=1, options={"scope": lambda room: HOSTILE}).play(80)
    out = sail("audit", save(log, tmp_path / "bot.db"))
    assert "\x1b" not in out
    assert "[bold]" in out


@pytest.mark.parametrize(
    ("content", "cause"), [("", "empty"), ('{\n  "events": []\n}\n', "give JSON Lines")]
)
def test_what_is_no_log_does_not_pass_the_audit(tmp_path, capsys, content, cause):
    (tmp_path / "log").write_text(content)
    assert main(["audit", str(tmp_path / "log")]) == 2
    assert cause in capsys.readouterr().err

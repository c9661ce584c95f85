import json

import pytest

from sail_core.cli import main
from sail_core.distill import EXAMPLE, Artifact, Distilled


@pytest.fixture
def sail(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*args):
        code = main(["distill", *map(str, args)])
        out, err = capsys.readouterr()
        return code, out or err

    return run


def test_the_example_gives_a_report_and_an_artifact(sail, tmp_path):
    code, out = sail("--example", "--encoder", "hashing")
    assert code == 0
    for part in ("unseen collections", "(kept)", "Connections fitted on", "Candidate roles"):
        assert part in out
    [path] = tmp_path.iterdir()
    assert Distilled.load(path).artifact.provenance.sources == (EXAMPLE.name,)
    assert sail("--check", path, "--example")[0] == 0


def test_json_names_the_file_and_a_seed_fixes_it(sail, fitted):
    code, out = sail(EXAMPLE, "--encoder", "hashing", "--out", "a.json", "--json")
    summary = json.loads(out)
    assert (code, summary["artifact"], summary["connections"]) == (0, "a.json", 88)
    assert summary["auc"]["mean"] == pytest.approx(fitted.report.auc.mean)
    assert Artifact.load("a.json").digest == fitted.artifact.digest


def test_a_dry_run_reports_what_was_passed_over_as_text(sail, jsonl, tmp_path):
    path = jsonl({"source": "\x1b[2J[red]x\ud83d", "target": "y"})
    code, out = sail(path, "--dry-run")
    assert (code, list(tmp_path.iterdir())) == (0, [path])
    assert "unresolved link" in out
    assert "[red]x" in out
    assert "\x1b" not in out


def test_bad_input_gets_one_line(sail, jsonl, edited):
    before = (notes := jsonl({"source": "x", "target": "x"})).read_text()
    for args, message in [
        ((), "--example"),
        ((jsonl(name="empty.jsonl"),), "empty"),
        ((notes,), "self-link: 1"),
        (("--example", "--out", notes), "is not an artifact"),
        (("--check", edited(["landing", "asking", "otherwise"], "x")), "breaks the morphism law"),
    ]:
        code, out = sail(*args)
        assert (code, out.count("\n")) == (2, 1)
        assert message in out
    assert notes.read_text() == before

"""Both pipelines at a tiny size, on real models."""

import json

import msgspec
import pytest

from sail_core.adapters.llm import OpenAIChat
from sail_core.cli import main
from sail_core.lab.coach import Cast, Settings, read_cases, run_coach
from sail_core.lab.saito import read_topics
from tests.llm.servers import SMOL, transformers_serve

pytestmark = pytest.mark.integration


def test_saito_runs_and_dpo_raises_the_chosen_replies(tmp_path, capsys):
    topics = read_topics()
    items = tmp_path / "topics.jsonl"
    items.write_bytes(msgspec.json.Encoder().encode_lines(topics[:3] + topics[32:35]))
    size = ["--turns=1", "--candidates=4", "--dialogues=1", "--max-tokens=20", "--epochs=1"]
    command = ["saito", str(tmp_path), f"--items={items}", *size, "--json"]
    assert main(command) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["instrument"]["gains"]["teaching"]["low"] > 0
    assert set(report["scores"]) == {"outcome", "approval", "prompted", "untrained"}
    for reward in ("outcome", "approval"):
        tune = report["fine_tunes"][reward]
        assert tune["chosen_gain"] > max(0, tune["rejected_gain"])
    assert len(list(tmp_path.glob("adapters/*/adapter_model.safetensors"))) == 2
    assert not list(tmp_path.rglob("*.bin"))
    assert (tmp_path / "report.png").exists()


def test_sharing_a_prompt_leaves_likelihoods_as_they_are():
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from sail_core.lab.saito.weights import LocalModel

    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    model = AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    chat = [{"role": "user", "content": "Where is the Louvre?"}]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)

    def directly(start, end):
        given, whole = (tokenizer.encode(prompt + text) for text in (start, start + end))
        scores = model(torch.tensor([whole])).logits[0].log_softmax(-1)
        return sum(scores[at - 1, whole[at]].item() for at in range(len(given), len(whole)))

    endings = [("It is in", " Paris"), ("It is in", " Ouagadougou"), ("", "In Rome, I think.")]
    expected = [directly(*ending) for ending in endings]
    assert LocalModel(SMOL).log_probs(chat, endings) == pytest.approx(expected, rel=0.02, abs=0.02)


def test_coach_runs_against_transformers_serve(tmp_path, capsys):
    cases = [case for case in read_cases() if case.id in ("units", "versions")]
    greedy = {"temperature": 0, "max_tokens": 80}
    with transformers_serve() as url:
        # The 135M model cannot keep to the form of a grade.
        large = OpenAIChat("HuggingFaceTB/SmolLM2-360M-Instruct", base_url=url, options=greedy)
        small = OpenAIChat(SMOL, base_url=url, options=greedy)
        cast = Cast(teacher=large, student=small, grader=large, coach=large)
        settings = Settings(rule="cheap", rounds=3)
        run = run_coach(cast, cases, tmp_path, settings=settings, workers=1, timeout=600)
    assert len(run.rounds) == 3
    for played in run.rounds + run.outcome.held_out:
        (cell,) = played.cells
        assert cell.teacher.text
        assert cell.student.text
        assert -1 <= cell.gap <= 1
    if run.rounds[0].cells[0].gap > 0.05:
        assert len(run.prompts) > 1 or run.rounds[1].note, "the coach was not asked"
    assert not run.outcome.certified
    assert main(["coach", f"--show={tmp_path}"]) == 0
    assert f"{run.outcome.verdict} (uncertified)" in capsys.readouterr().out

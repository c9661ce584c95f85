import json
import math

import numpy as np
import pytest

from sail_core.bandit import UCB1, OptimisticGittins, Prior, Thompson, lai_robbins, simulate
from sail_core.cli import main
from sail_core.errors import UsageError

SHORT = ["simulate", "--steps", "60", "--runs", "20"]


@pytest.mark.parametrize(
    ("policy", "reference", "runs"),
    [(Thompson(), 28.1, 300), (UCB1(), 130.9, 300), (OptimisticGittins(), 17.3, 60)],
)
def test_regret_on_ten_uniform_arms_matches_an_independent_prototype(policy, reference, runs):
    means = np.random.default_rng(1).random((runs, 10))
    regret = simulate(policy, means, steps=1000, seed=1).regret
    assert regret.mean() == pytest.approx(reference, abs=3 * regret.std() / math.sqrt(runs))


def test_the_results_add_up():
    means = np.asfortranarray([[0.0, 1.0, 0.0], [1.0, 1.0, 0.0]])
    run = simulate(Thompson(floor=1), means, steps=50, seed=1, priors=[Prior(alpha=0.7)] * 3)
    assert (run.successes + run.failures).sum(axis=1).tolist() == [50, 50]
    assert not (run.successes * (1 - means) + run.failures * means).any()
    assert run.regret.tolist() == run.failures.sum(axis=1).tolist()
    assert run.curve.shape == (50,)
    assert run.curve[-1] == pytest.approx(run.regret.mean())


def test_only_a_seed_repeats_a_simulation():
    def regret(seed):
        return simulate(Thompson(), [[0.3, 0.6]] * 40, steps=20, seed=seed).regret.tolist()

    assert regret(1) == regret(1) != regret(2)
    assert regret(None) != regret(None)


@pytest.mark.parametrize(
    "wrong",
    [
        {"means": [[0.5, 1.5]]},
        {"means": [[0.5, math.nan]]},
        {"means": [[0.5], [0.5, 0.5]]},
        {"means": [["0.5"]]},
        {"means": [[]]},
        {"means": [[[0.5]]]},
        {"steps": -1},
        {"steps": 2.5},
        {"priors": [Prior()]},
        {"priors": Prior()},
        {"policy": "thompson"},
    ],
)
def test_bad_arguments_are_refused(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        simulate(**{"policy": Thompson(), "means": [[0.2, 0.4]], "steps": 5, **wrong})


def test_the_lai_robbins_constant():
    divergence = 0.25 * math.log(0.25 / 0.5) + 0.75 * math.log(0.75 / 0.5)
    means = [[0.25, 0.5, 0.5], [0.5, 0.5, 0.5], [0.0, 0.5, 1.0]]
    assert lai_robbins(means) == pytest.approx([0.25 / divergence, 0, 0])


def test_the_command_compares_every_policy_and_plots_them(capsys, tmp_path):
    assert main([*SHORT, "--plot", str(tmp_path / "regret.svg")]) == 0
    printed, drawn = capsys.readouterr().out, (tmp_path / "regret.svg").read_text(encoding="utf-8")
    for name in ("thompson", "ucb1", "kl-ucb", "epsilon-greedy", "optimistic-gittins", "Robbins"):
        assert name in printed
        assert name in drawn


def test_the_command_reports_what_the_library_gives(capsys):
    assert main([*SHORT, "--means", "0.1, .9", "--policy", "ucb1", "--floor", ".2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (row,) = report["policies"]
    regret = simulate(UCB1(floor=0.2), [[0.1, 0.9]] * 20, steps=60, seed=0).regret.mean()
    assert row["regret"] == pytest.approx(regret)
    assert row["best_arm_share"] == pytest.approx(1 - regret / 0.8 / 60)
    assert report["lai_robbins"] == pytest.approx(lai_robbins([0.1, 0.9])[0] * math.log(60))


@pytest.mark.parametrize(
    "options",
    [
        "--means 0.2,high",
        "--means 0.2,nan",
        "--means 20,40",
        "--means 0.2,0.4 --arms 3",
        "--arms 100000000",
        "--floor 2",
        "--policy best",
        "--plot regret.txt",
        "--plot nowhere/regret.png",
        "--plot mine.png",
    ],
)
def test_the_command_refuses_bad_input_in_one_line(options, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.png").write_text("keep")
    assert main([*SHORT, *options.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert (tmp_path / "mine.png").read_text() == "keep"

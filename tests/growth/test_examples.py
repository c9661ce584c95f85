"""Each of the three ways to grow runs, and does what its example says."""

import runpy
from pathlib import Path

import pytest

from examples.growth.preserving import WIDE
from sail_core import Role
from sail_core.testing import check_law, check_roles_fire
from sail_core.theory import LAWS
from sail_core.theory.presentation import model_of

EXAMPLES = Path(__file__).parents[2] / "examples" / "growth"


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")


@pytest.mark.parametrize("law", LAWS, ids=lambda law: law.name)
def test_fifty_arms_a_role_keep_every_law(law):
    check_law(WIDE, law)


def test_fifty_arms_a_role_are_a_model_and_both_roles_speak(capsys):
    assert [len(fiber.moves) for fiber in WIDE.theory.fibers] == [50, 50]
    assert model_of(WIDE.theory).check()
    check_roles_fire(WIDE)
    run("preserving")
    assert "ferns always outgrow mosses" in capsys.readouterr().out


def test_merging_finds_the_corner_of_easy_questions():
    roles = (example := run("merging"))["roles"]
    assert roles["asker"] > 400
    assert sum(p for (asks, demands), p in example["chances"].items() if asks - demands >= 6) > 0.8


def test_the_soft_gate_learns_a_role_for_each_context():
    policy = run("soft")["policy"]
    assert policy.roles("stuck")[Role.DISCOURSE_DRIVER] > 0.9
    assert policy.roles("coasting")[Role.ASKER] > 0.9

import pytest

from benchmarks.stopping import checklist, noisy, share, simulate
from sail_core.lab.coach.stopping import Decision, Trial, betting, cheap


def trials(*rounds, cases=14):
    return [Trial(prompt=prompt, gaps=[gap] * cases) for prompt, gap in rounds]


@pytest.mark.parametrize(("grader", "cases"), [(noisy(0.15), 4), (checklist, 14)])
def test_betting_rarely_converges_at_the_margin(grader, cases):
    size = {"cases": cases, "rounds": 20, "runs": 300}
    assert share(simulate(betting, grader, gap=0.10, **size), "converged") <= 0.05
    assert share(simulate(betting, grader, gap=0.10, **size), "behind") <= 0.05
    assert share(simulate(betting, grader, gap=0.0, **size), "converged") >= 0.75
    assert share(simulate(cheap, grader, gap=0.10, **size), "converged") >= 0.4


@pytest.mark.parametrize("rule", [betting, cheap])
@pytest.mark.parametrize("rounds", [[-1], [-1, 0.2], [0.2, 0.2, -1]])
def test_one_lucky_round_ends_nothing(rule, rounds):
    assert rule(trials(*((0, gap) for gap in rounds)), 12).verdict is None


def test_a_rewrite_inherits_no_evidence_and_no_debt():
    assert betting(trials((0, 0), (0, 0), (1, 0.05), (1, 0.05)), 12).verdict is None
    assert betting(trials((0, 1), (1, -0.1), (1, -0.1)), 12).verdict == "converged"


def test_a_later_prompt_must_show_more():
    assert betting(trials(*[(0, 0)] * 3), 30).verdict == "converged"
    assert betting(trials(*((n, 0.5) for n in range(4)), *[(4, 0)] * 3), 30).verdict is None


def test_a_prompt_is_rewritten_only_while_it_loses():
    assert betting(trials((0, 0.05)), 12) == Decision(prompt=0)
    assert betting(trials((0, 0.15)), 12) == Decision(prompt=0, rewrite=True)


def test_the_last_rounds_go_to_the_best_prompt():
    tried = trials((0, 0.6), (1, 0.4), (2, 0.9), (3, 0.5))
    assert betting(tried, 6) == Decision(prompt=1)
    assert betting(tried + trials((1, 0.4)), 6) == Decision(prompt=1, verdict="behind")
    assert betting(tried + trials((1, 0.1), (1, 0.1)), 6) == Decision(prompt=1, verdict="undecided")


def test_the_cheap_rule_needs_three_rounds_and_two_running():
    assert cheap(trials((0, 0), (0, 0)), 12).verdict is None
    assert cheap(trials((0, 0), (0, 0.06), (1, 0)), 12).verdict is None
    assert cheap(trials((0, 0.5), (1, 0.8 - 0.75), (1, 0.05)), 12).verdict == "converged"

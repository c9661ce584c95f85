"""How often each stop rule of `sail coach` says converged, in simulation.

python -m benchmarks.stopping
"""

from collections.abc import Callable, Sequence
from statistics import fmean, median

import numpy as np

from sail_core.cli.output import console, table
from sail_core.lab.coach.stopping import ALPHA, MARGIN, Decision, Trial, betting, cheap, is_close

RUNS = 2000
TEACHER = 0.75

Rule = Callable[[Sequence[Trial], int], Decision]
Grader = Callable[[np.random.Generator, float, tuple[int, int]], np.ndarray]


def one_good_round(trials: Sequence[Trial], rounds: int) -> Decision:
    """The obvious rule, as a baseline."""
    if is_close(fmean(trials[-1].gaps)):
        return Decision(prompt=trials[-1].prompt, verdict="converged")
    return Decision(prompt=0, verdict="undecided" if len(trials) >= rounds else None)


def one_bet(trials: Sequence[Trial], rounds: int) -> Decision:
    """One running product over all prompts: a baseline that speaks for none of them alone."""
    gaps = np.concatenate([trial.gaps for trial in trials])
    if np.prod(1 + 0.99 * (MARGIN - gaps) / (1 - MARGIN)) >= 1 / ALPHA:
        return Decision(prompt=0, verdict="converged")
    return Decision(prompt=0, verdict="undecided" if len(trials) >= rounds else None)


def noisy(sd: float) -> Grader:
    """Grades with normal noise. They are not clipped, which would shrink the true gap."""
    return lambda rng, mean, shape: rng.normal(mean, sd, shape)


def checklist(rng: np.random.Generator, mean: float, shape: tuple[int, int]) -> np.ndarray:
    """Three items, each met by chance, as the shipped cases are marked."""
    return rng.binomial(3, mean, shape) / 3


def simulate(
    rule: Rule,
    grader: Grader,
    *,
    gap: float,
    cases: int,
    rounds: int,
    poor: int = 0,
    runs: int = RUNS,
) -> list[tuple[str, int]]:
    """Each run's verdict and length, with a true gap of .40 for `poor` rounds, then `gap`."""
    rng = np.random.default_rng(1)
    ends = []
    for _ in range(runs):
        teacher = grader(rng, TEACHER, (1 if rule is cheap else rounds, cases))
        early = grader(rng, TEACHER - 0.40, (poor, cases))
        later = grader(rng, TEACHER - gap, (rounds - poor, cases))
        gaps = np.clip(teacher - np.vstack([early, later]), -1, 1).tolist()
        trials: list[Trial] = []
        decision = Decision(prompt=0)
        while decision.verdict is None:
            trials.append(Trial(prompt=decision.prompt + decision.rewrite, gaps=gaps[len(trials)]))
            decision = rule(trials, rounds)
        ends.append((decision.verdict, len(trials)))
    return ends


def share(ends: Sequence[tuple[str, int]], verdict: str) -> float:
    return fmean(found == verdict for found, _ in ends)


def _speed(ends: Sequence[tuple[str, int]]) -> str:
    lengths = [length for verdict, length in ends if verdict == "converged"]
    return f"{len(lengths) / len(ends):.0%} in {median(lengths):g}" if lengths else "never"


def main() -> None:
    rules = {
        "betting": betting,
        "one bet": one_bet,
        "cheap": cheap,
        "one good round": one_good_round,
    }
    settings = [
        ("sd .10", noisy(0.10), 4, 20),
        ("sd .15", noisy(0.15), 4, 20),
        ("checklist", checklist, 14, 12),
    ]
    rows = []
    for noise, grader, cases, rounds in settings:
        for name, rule in rules.items():
            short = simulate(rule, grader, gap=0.10, cases=cases, rounds=5)
            false, level, far = (
                simulate(rule, grader, gap=gap, cases=cases, rounds=rounds)
                for gap in (0.10, 0.0, 0.30)
            )
            coached = simulate(rule, grader, gap=0.0, cases=cases, rounds=rounds, poor=3)
            rows.append(
                (
                    f"{noise}, {cases} × {rounds}",
                    name,
                    f"{share(short, 'converged'):.1%}",
                    f"{share(false, 'converged'):.1%}",
                    _speed(level),
                    _speed(coached),
                    f"{share(far, 'behind'):.0%}" if rule in (betting, cheap) else "",
                )
            )
    header = [
        "Grader, cases × rounds",
        "Rule",
        "False in 5",
        "False in all",
        "Gap 0",
        ".40, then 0",
        "Gap .30",
    ]
    console().print(table(header, rows, labels=2))
    console().print(
        f"{RUNS:,} runs a cell. False: converged at a true gap of .10. "
        "Gap 0: converged, and in how many rounds (median). "
        ".40, then 0: the same after three poor rounds. Gap .30: called behind."
    )


if __name__ == "__main__":
    main()

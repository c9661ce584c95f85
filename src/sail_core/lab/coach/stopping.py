"""Has the student caught up? A rule reads the rounds so far and says what to do next.

A gap is the teacher's score less the student's on one case, so it lies in [-1, 1].
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, TypeAlias

MARGIN = 0.10
"""The student has caught up when its true mean gap is below this."""
CLOSE = 0.05
"""The gap that the cheap rule takes for none."""
ALPHA = 0.05
_BOLDNESS = 0.99

Ending: TypeAlias = Literal["converged", "behind", "undecided"]
RuleName: TypeAlias = Literal["betting", "cheap"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Trial:
    """One round: which prompt the student had, counting from 0, and the gap on each case."""

    prompt: int
    gaps: Sequence[float]


@dataclass(frozen=True, kw_only=True, slots=True)
class Decision:
    """With a verdict, stop and keep `prompt`. Without one, try it again or rewrite it."""

    prompt: int
    verdict: Ending | None = None
    rewrite: bool = False


def betting(trials: Sequence[Trial], rounds: int) -> Decision:
    """Bet that the gap is below the margin, and converge when the bet has paid enough.

    Evidence belongs to the prompt that earned it, so the kth prompt bets on its own with a
    share 1/k(k + 1) of one stake. The shares sum to 1, which by Ville's inequality holds the
    chance of ever certifying a prompt that is behind to ALPHA, however many are tried.

    A prompt is kept while its bet is ahead. The last third of the rounds go to the best one, as
    a rewrite that late could not be judged, and those fresh rounds alone can show it is behind.
    """
    prompt = trials[-1].prompt
    own = [trial.gaps for trial in trials if trial.prompt == prompt]
    winnings = _log_winnings(own, side=1)
    held_twice = len(own) >= 2 and all(fmean(gaps) < MARGIN for gaps in own[-2:])
    if held_twice and winnings >= math.log((prompt + 1) * (prompt + 2) / ALPHA):
        return Decision(prompt=prompt, verdict="converged")
    rewriting = rounds - rounds // 3
    if len(trials) < rewriting:
        return Decision(prompt=prompt, rewrite=winnings < 0)
    best = _best(trials[:rewriting])
    if _log_winnings([trial.gaps for trial in trials[rewriting:]], side=-1) >= -math.log(ALPHA):
        return Decision(prompt=best, verdict="behind")
    return Decision(prompt=best, verdict="undecided" if len(trials) >= rounds else None)


def cheap(trials: Sequence[Trial], rounds: int) -> Decision:
    """Converge when the gap has been close two rounds running, after at least three."""
    close = [is_close(fmean(trial.gaps)) for trial in trials[-2:]]
    if len(trials) >= 3 and all(close):
        return Decision(prompt=trials[-1].prompt, verdict="converged")
    if len(trials) < rounds:
        return Decision(prompt=trials[-1].prompt, rewrite=not close[-1])
    best = _best(trials)
    return Decision(prompt=best, verdict="behind" if _gap(trials, best) > MARGIN else "undecided")


RULES: Mapping[RuleName, Callable[[Sequence[Trial], int], Decision]] = {
    "betting": betting,
    "cheap": cheap,
}


def is_close(gap: float) -> bool:
    """Whether a gap is at most CLOSE, as 0.8 - 0.75 is but for rounding."""
    return round(gap, 9) <= CLOSE


def _log_winnings(rounds: Sequence[Sequence[float]], *, side: int) -> float:
    """The log e-value that the mean gap is below the margin (side 1) or above it (side -1)."""
    bet = _BOLDNESS / (1 - side * MARGIN)
    return sum(math.log1p(bet * side * (MARGIN - gap)) for gaps in rounds for gap in gaps)


def _gap(trials: Sequence[Trial], prompt: int) -> float:
    return fmean(gap for trial in trials if trial.prompt == prompt for gap in trial.gaps)


def _best(trials: Sequence[Trial]) -> int:
    return min(sorted({trial.prompt for trial in trials}), key=lambda prompt: _gap(trials, prompt))

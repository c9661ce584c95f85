"""Policies: rules that choose an arm from what is believed of each.

A built-in policy is one formula that scores an arm. Everything else is shared: the background is
subtracted, the highest score wins, ties are broken at random, and with probability `floor` the
choice is uniform instead.

The formula has two halves. `_terms` depends on one arm alone, so a `Bandit` keeps its result until
that arm is next rewarded. `_score` combines the terms at each decision.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log, sqrt
from typing import Any, ClassVar, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sail_core.bandit.arguments import settle
from sail_core.bandit.belief import Belief, Floats, Values
from sail_core.bandit.indices import frequency, gittins_bound, kl_bound
from sail_core.bandit.scoreboard import Row, Scoreboard, rewards_in, rows_of, terms_of
from sail_core.bandit.surface import fitted_gittins
from sail_core.errors import UsageError
from sail_core.theory.state import require_count

Terms: TypeAlias = Any
"""Every arm's first term, then every arm's second: two arrays, or one whose first axis is 2."""


class Scoring(Struct, frozen=True, kw_only=True, tag_field="name", tag=str.lower):
    """What the built-in policies share."""

    floor: float = 0.0
    """The chance of choosing uniformly among the available arms, so that none starves."""

    _few: ClassVar[int] = 0
    """Up to this many arms, `_score_few` on rows is quicker than `_score` on arrays."""
    _draws: ClassVar[bool] = False
    """Whether the scores are random."""
    _steady: ClassVar[bool] = False
    """Whether an arm's score is simply its first term."""

    def __post_init__(self) -> None:
        settle(self, "floor", 0.0, 1.0)

    def pick(self, beliefs: Sequence[Belief], rng: np.random.Generator) -> int:
        """The position of the chosen arm. Only `rng` is changed."""
        rows = rows_of(_require_beliefs(beliefs))
        return Scoreboard(self, rows, terms_of(self, rows), rewards_in(rows)).pick(rng, rng.random)

    def probabilities(self, beliefs: Sequence[Belief]) -> tuple[float, ...]:
        """The chance that `pick` returns each position."""
        return self.batch_probabilities([beliefs])[0]

    def batch_probabilities(self, decisions: Iterable[Sequence[Belief]]) -> list[tuple[float, ...]]:
        """`probabilities` for many decisions at once. They may differ in their number of arms."""
        by_size = defaultdict[int, tuple[list[int], list[float]]](lambda: ([], []))
        results: list[tuple[float, ...]] = []
        for position, beliefs in enumerate(decisions):
            alpha, beta, background, steps = _columns(beliefs)
            positions, numbers = by_size[len(alpha)]
            positions.append(position)
            # One flat list, since a list for each decision of a long log keeps the collector busy.
            numbers += steps, *alpha, *beta, *background
            results.append((1.0,))
        by_size.pop(1, None)
        for arms, (positions, numbers) in by_size.items():
            table = np.reshape(numbers, (len(positions), -1))
            columns = table[:, 1:].reshape(-1, 3, arms)
            wins = self._wins(columns[:, 0], columns[:, 1], columns[:, 2], table[:, :1])
            uniform = self._uniform()
            chances = uniform / arms + (1 - uniform) * wins
            for position, row in zip(positions, zip(*chances.T.tolist(), strict=True), strict=True):
                results[position] = row
        return results

    def _terms(self, alpha: Values, beta: Values) -> tuple[Values, Values]:
        """The two numbers of an arm that its score is made from."""
        return alpha, beta

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        """The policy's formula, after `steps` rewards in all."""
        raise NotImplementedError

    def _score_few(self, rows: Sequence[Row], steps: float, rng: np.random.Generator) -> None:
        """The same formula, from each row's terms into its `score`."""
        raise NotImplementedError

    def _uniform(self) -> float:
        """The whole chance that the scores are ignored."""
        return self.floor

    def _wins(self, alpha: Floats, beta: Floats, background: Floats, steps: Floats) -> Floats:
        """Each arm's chance of having the top score, as (decisions, arms)."""
        scores = self._score(self._terms(alpha, beta), steps, None) - background
        leaders = scores == scores.max(axis=1, keepdims=True)
        wins: Floats = leaders / leaders.sum(axis=1, keepdims=True)
        return wins

    def _pick_each(
        self, posteriors: Floats, steps: float, rng: np.random.Generator
    ) -> NDArray[np.intp]:
        """One decision for each run, from alphas and betas of the shape (2, runs, arms)."""
        _, runs, arms = posteriors.shape
        scores = self._score(self._terms(posteriors[0], posteriors[1]), steps, rng)
        chosen: NDArray[np.intp] = scores.argmax(axis=1)
        leaders = scores == scores[np.arange(runs), chosen, None]
        if np.count_nonzero(leaders) > runs:
            chosen = (leaders + rng.random(scores.shape)).argmax(axis=1)
        if uniform := self._uniform():
            chosen = np.where(rng.random(runs) < uniform, rng.integers(arms, size=runs), chosen)
        return chosen


def _require_beliefs(beliefs: Iterable[Belief]) -> list[Belief]:
    listed = list(beliefs)
    for belief in listed:
        if not isinstance(belief, Belief):
            raise UsageError(f"a policy chooses among Beliefs, not {belief!r}")
    if not listed:
        raise UsageError("there is no arm to choose from")
    return listed


def _columns(
    beliefs: Sequence[Belief],
) -> tuple[list[float], list[float], list[float], float]:
    """The arms' alphas, betas and backgrounds, and the number of rewards behind them."""
    alpha, beta, background, steps = [], [], [], 0.0
    for belief in _require_beliefs(beliefs):
        alpha.append(belief.alpha)
        beta.append(belief.beta)
        background.append(belief.background)
        steps += belief.successes + belief.failures
    return alpha, beta, background, steps


def _log(steps: float | Floats) -> Floats:
    """ln t, kept above zero so that an untried arm has a bonus from the first step."""
    return np.log(np.maximum(steps, 2.0))


class Thompson(Scoring, frozen=True, kw_only=True):
    """Score each arm by one draw from its posterior (Thompson 1933).

    >>> beliefs = [Belief(successes=1), Belief()]
    >>> [round(p, 6) for p in Thompson().probabilities(beliefs)]
    [0.666667, 0.333333]
    """

    _few: ClassVar[int] = 12
    _draws: ClassVar[bool] = True

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        assert rng is not None
        # The same distribution as `rng.beta`, which spends longer checking two arrays than drawing.
        gammas = np.asarray(rng.standard_gamma(terms))
        draws: Floats = gammas[0] / (gammas[0] + gammas[1])
        return draws

    def _score_few(self, rows: Sequence[Row], steps: float, rng: np.random.Generator) -> None:
        for row in rows:
            row.score = rng.beta(row.first, row.second)

    def _wins(self, alpha: Floats, beta: Floats, background: Floats, steps: Floats) -> Floats:
        from sail_core.bandit.quadrature import win_probabilities  # Loads scipy.

        return win_probabilities(alpha, beta, background)


class UCB1(Scoring, frozen=True, kw_only=True):
    """Score each arm by its mean plus √(2 ln t / n) (Auer, Cesa-Bianchi and Fischer 2002)."""

    _few: ClassVar[int] = 40

    def _terms(self, alpha: Values, beta: Values) -> tuple[Values, Values]:
        mean, plays = frequency(alpha, beta)
        return mean, 2.0 / plays

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        bounds: Floats = terms[0] + np.sqrt(terms[1] * _log(steps))
        return bounds

    def _score_few(self, rows: Sequence[Row], steps: float, rng: np.random.Generator) -> None:
        log_steps = log(steps if steps > 2.0 else 2.0)
        for row in rows:
            row.score = row.first + sqrt(row.second * log_steps)


class KLUCB(Scoring, frozen=True, kw_only=True):
    """Score each arm by the highest mean that its rewards leave likely (Garivier, Cappé 2011)."""

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        return kl_bound(_log(steps), terms[0], terms[1])


class EpsilonGreedy(Scoring, frozen=True, kw_only=True):
    """Score each arm by its posterior mean, and choose uniformly with probability `epsilon`."""

    epsilon: float = 0.1

    _few: ClassVar[int] = 50
    _steady: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "epsilon", 0.0, 1.0)

    def _terms(self, alpha: Values, beta: Values) -> tuple[Values, Values]:
        return alpha / (alpha + beta), beta

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        means: Floats = terms[0]
        return means

    def _score_few(self, rows: Sequence[Row], steps: float, rng: np.random.Generator) -> None:
        for row in rows:
            row.score = row.first

    def _uniform(self) -> float:
        return self.floor + (1 - self.floor) * self.epsilon


class OptimisticGittins(Scoring, frozen=True, kw_only=True):
    """Score each arm by its worth if one play would reveal its mean (Gutin and Farias 2016)."""

    horizon: int | None = None
    """The number of steps there will be in all. If unknown, t + 100 are taken to be left."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.horizon is not None:
            require_count("horizon", self.horizon, least=1)

    def _score(
        self, terms: Terms, steps: float | Floats, rng: np.random.Generator | None
    ) -> Floats:
        left = steps + 100 if self.horizon is None else np.maximum(self.horizon - steps, 1.0)
        alpha, beta = terms
        if np.ndim(steps) or alpha.ndim == 1:
            return gittins_bound(left, alpha, beta)
        return fitted_gittins(float(left), alpha, beta)  # The runs of a simulation.

"""Policies: rules that choose an arm from what is believed of each.

A policy is one formula that scores an arm. Everything else is shared: the background is
subtracted, the highest score wins, ties are broken at random, and with probability `floor` the
choice is uniform instead. The formula serves one decision and a whole batch of them alike.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import sub
from typing import Any, ClassVar, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sail_core.bandit.arguments import settle
from sail_core.bandit.belief import Belief, Floats
from sail_core.bandit.indices import gittins_bound, hoeffding_bound, kl_bound
from sail_core.errors import UsageError
from sail_core.theory.state import require_count

Score: TypeAlias = Callable[[Any, Any], Any]
"""From an arm's alpha and beta to its score: two floats, or two arrays of one shape."""

Posteriors: TypeAlias = Any
"""Every arm's alpha, then every arm's beta: two sequences, or an array whose first axis is 2."""


class _Policy(Struct, frozen=True, kw_only=True, tag_field="name", tag=str.lower):
    floor: float = 0.0
    """The chance of choosing uniformly among the available arms, so that none starves."""

    _few: ClassVar[int] = 12
    """Up to this many arms, scoring one float at a time beats one call on an array."""

    def __post_init__(self) -> None:
        settle(self, "floor", 0.0, 1.0)

    def pick(self, beliefs: Sequence[Belief], rng: np.random.Generator) -> int:
        """The position of the chosen arm. Only `rng` is changed."""
        return self._pick(*_columns(beliefs), rng)

    def probabilities(self, beliefs: Sequence[Belief]) -> tuple[float, ...]:
        """The chance that `pick` returns each position."""
        return self.batch_probabilities([beliefs])[0]

    def batch_probabilities(self, decisions: Iterable[Sequence[Belief]]) -> list[tuple[float, ...]]:
        """`probabilities` for many decisions at once. They may differ in their number of arms."""
        by_size = defaultdict(list)
        results: list[tuple[float, ...]] = []
        for position, beliefs in enumerate(decisions):
            (alpha, beta), background, steps = _columns(beliefs)
            # One flat row each, since a long log of nested lists keeps the collector busy.
            by_size[len(alpha)].append((position, steps, *alpha, *beta, *background))
            results.append((1.0,))
        by_size.pop(1, None)
        for arms, rows in by_size.items():
            table = np.array(rows)
            columns = table[:, 2:].reshape(-1, 3, arms)
            wins = self._wins(columns[:, 0], columns[:, 1], columns[:, 2], table[:, 1:2])
            uniform = self._uniform()
            chances = uniform / arms + (1 - uniform) * wins
            for row, result in zip(rows, chances.tolist(), strict=True):
                results[int(row[0])] = tuple(result)
        return results

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        """The policy's formula, after `steps` rewards in all."""
        raise NotImplementedError

    def _score_arrays(self, posteriors: Floats, steps: float, rng: np.random.Generator) -> Floats:
        scores: Floats = self._score(steps, rng)(posteriors[0], posteriors[1])
        return scores

    def _view(self, posteriors: Floats) -> Posteriors:
        """A live view of a (2, arms) array, in the form that `_pick` reads fastest."""
        return [row.data for row in posteriors] if posteriors.shape[1] <= self._few else posteriors

    def _uniform(self) -> float:
        """The whole chance that the scores are ignored."""
        return self.floor

    def _wins(self, alpha: Floats, beta: Floats, background: Floats, steps: Floats) -> Floats:
        """Each arm's chance of having the top score, as (decisions, arms)."""
        scores = self._score(steps, None)(alpha, beta) - background
        leaders = scores == scores.max(axis=1, keepdims=True)
        wins: Floats = leaders / leaders.sum(axis=1, keepdims=True)
        return wins

    def _pick(
        self,
        posteriors: Posteriors,
        background: Sequence[float],
        steps: float,
        rng: np.random.Generator,
    ) -> int:
        """One decision. `background` may be empty if there is none."""
        alpha, uniform = posteriors[0], self._uniform()
        if uniform and rng.random() < uniform:
            return int(rng.random() * len(alpha))
        if len(alpha) <= self._few:
            scores = [*map(self._score(steps, rng), alpha, posteriors[1])]
            if background:
                scores = [*map(sub, scores, background)]
            top = max(scores)
            if scores.count(top) == 1:
                return scores.index(top)
            return _any_leader(scores, top, rng)
        many = self._score_arrays(np.asarray(posteriors), steps, rng)
        if background:
            many -= background
        first = int(many.argmax())
        if first + int(many[::-1].argmax()) == len(many) - 1:
            return first
        return _any_leader(many.tolist(), float(many[first]), rng)

    def _pick_each(
        self, posteriors: Floats, steps: float, rng: np.random.Generator
    ) -> NDArray[np.intp]:
        """One decision for each run of (2, runs, arms)."""
        _, runs, arms = posteriors.shape
        scores = self._score_arrays(posteriors, steps, rng)
        chosen: NDArray[np.intp] = scores.argmax(axis=1)
        leaders = scores == scores[np.arange(runs), chosen, None]
        if np.count_nonzero(leaders) > runs:
            chosen = (leaders + rng.random(scores.shape)).argmax(axis=1)
        if uniform := self._uniform():
            chosen = np.where(rng.random(runs) < uniform, rng.integers(arms, size=runs), chosen)
        return chosen


def _any_leader(scores: list[float], top: float, rng: np.random.Generator) -> int:
    leaders = [arm for arm, score in enumerate(scores) if score == top]
    return leaders[int(rng.random() * len(leaders))]


def _columns(beliefs: Sequence[Belief]) -> tuple[Posteriors, list[float], float]:
    """The arms' alphas, betas and backgrounds, and the number of rewards behind them."""
    alpha, beta, background, steps = [], [], [], 0.0
    for belief in beliefs:
        if not isinstance(belief, Belief):
            raise UsageError(f"a policy chooses among Beliefs, not {belief!r}")
        alpha.append(belief.alpha)
        beta.append(belief.beta)
        background.append(belief.background)
        steps += belief.successes + belief.failures
    if not alpha:
        raise UsageError("there is no arm to choose from")
    return (alpha, beta), background, steps


def _log(steps: float | Floats) -> Any:
    """ln t, kept above zero so that an untried arm has a bonus from the first step."""
    if isinstance(steps, float):
        return math.log(steps if steps > 2.0 else 2.0)
    return np.log(np.maximum(steps, 2.0))


class Thompson(_Policy, frozen=True, kw_only=True):
    """Score each arm by one draw from its posterior (Thompson 1933).

    >>> beliefs = [Belief(successes=1), Belief()]
    >>> [round(p, 6) for p in Thompson().probabilities(beliefs)]
    [0.666667, 0.333333]
    """

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        assert rng is not None
        return rng.beta

    def _score_arrays(self, posteriors: Floats, steps: float, rng: np.random.Generator) -> Floats:
        # The same distribution as `rng.beta`, which spends longer checking two arrays than drawing.
        gammas = rng.standard_gamma(posteriors)
        wins = gammas[0]
        draws: Floats = wins / (wins + gammas[1])
        return draws

    def _view(self, posteriors: Floats) -> Posteriors:
        if posteriors.shape[1] > self._few:
            return posteriors
        # `rng.beta` spends a fifth of its time turning each float into an array like these.
        return [[row[arm, ...] for arm in range(len(row))] for row in posteriors]

    def _wins(self, alpha: Floats, beta: Floats, background: Floats, steps: Floats) -> Floats:
        from sail_core.bandit.quadrature import win_probabilities  # Loads scipy.

        return win_probabilities(alpha, beta, background)


class UCB1(_Policy, frozen=True, kw_only=True):
    """Score each arm by its mean plus √(2 ln t / n) (Auer, Cesa-Bianchi and Fischer 2002)."""

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        return partial(hoeffding_bound, _log(steps))


class KLUCB(_Policy, frozen=True, kw_only=True):
    """Score each arm by the highest mean that its rewards leave likely (Garivier, Cappé 2011)."""

    _few: ClassVar[int] = 3

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        return partial(kl_bound, _log(steps))


class EpsilonGreedy(_Policy, frozen=True, kw_only=True):
    """Score each arm by its posterior mean, and choose uniformly with probability `epsilon`."""

    epsilon: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "epsilon", 0.0, 1.0)

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        return lambda alpha, beta: alpha / (alpha + beta)

    def _uniform(self) -> float:
        return self.floor + (1 - self.floor) * self.epsilon


class OptimisticGittins(_Policy, frozen=True, kw_only=True):
    """Score each arm by its worth if one play would reveal its mean (Gutin and Farias 2016)."""

    horizon: int | None = None
    """The number of steps there will be in all. If unknown, t + 100 are taken to be left."""

    _few: ClassVar[int] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.horizon is not None:
            require_count("horizon", self.horizon, least=1)

    def _score(self, steps: float | Floats, rng: np.random.Generator | None) -> Score:
        left = steps + 100 if self.horizon is None else np.maximum(self.horizon - steps, 1.0)
        return partial(gittins_bound, left)


def require_policy(policy: object) -> None:
    """Refuse anything but a built-in policy."""
    if not isinstance(policy, _Policy):
        raise UsageError(f"policy must be a policy such as Thompson(), not {policy!r}")

"""Fiber-merging: the arms of every role are points in one space, and share what they learn."""

from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sail_core.bandit.arguments import require_between, require_seed
from sail_core.errors import UsageError
from sail_core.growth.vectors import Floats, require_vectors
from sail_core.theory import Dist

A = TypeVar("A")
R = TypeVar("R")

# Prior variances of the three parts of an arm's mean, and the most that a reward in [0, 1] varies.
_LEVEL, _TREND, _QUIRK, _NOISE = 0.25**2, 0.2**2, 0.05**2, 0.25
_DRAWS = 10_000


class Merged(Generic[A, R]):
    """Thompson sampling over points. An arm's role is that of the anchor nearest to it.

    An arm's mean reward is modelled as a common level, plus a linear trend across the space, plus
    a quirk of its own. The trend lets one reward inform every arm (Agrawal and Goyal 2013). The
    quirk lets evidence about an arm outweigh a misleading position in the end.

    >>> points = {"quiz": (1, 0), "hint": (0.7, 0.4), "recap": (0, 1)}
    >>> bandit = Merged(points, anchors={"asker": (1, 0), "driver": (0, 1)}, seed=1)
    >>> for _ in range(200):
    ...     arm = bandit.choose()
    ...     bandit.update(arm, float(arm == "recap"))
    >>> bandit.role(bandit.choose())
    'driver'
    """

    def __init__(
        self,
        points: Mapping[A, ArrayLike],
        *,
        anchors: Mapping[R, ArrayLike],
        seed: int | None = None,
    ) -> None:
        places = require_vectors("points", points.values())
        centres = require_vectors("anchors", anchors.values(), places.shape[1])
        nearest = np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)
        roles = list(anchors)
        self.arms = tuple(points)
        self._roles: list[R] = [roles[anchor] for anchor in nearest]
        self._positions = {arm: position for position, arm in enumerate(self.arms)}
        self._design = _design(places)
        self._plays, self._surplus = np.zeros((2, len(self.arms)))
        self._rng = np.random.default_rng(require_seed(seed))

    def role(self, arm: A) -> R:
        return self._roles[self._position(arm)]

    def choose(self) -> A:
        return self.arms[int(self._draw(self._rng, 1).argmax())]

    def update(self, arm: A, reward: float) -> None:
        position = self._position(arm)
        self._surplus[position] += require_between("reward", reward, 0, 1) - 0.5
        self._plays[position] += 1

    def probabilities(self) -> Dist[A]:
        """Each arm's share of 10,000 draws, within 0.01 or so of its chance. It changes nothing."""
        winners = self._draw(np.random.default_rng(0), _DRAWS).argmax(axis=1)
        wins = np.bincount(winners, minlength=len(self.arms))
        return Dist(dict(zip(self.arms, wins.tolist(), strict=True)))

    def _position(self, arm: A) -> int:
        if arm not in self._positions:
            raise UsageError(f"{arm!r} is not one of the points")
        return self._positions[arm]

    def _draw(self, rng: np.random.Generator, count: int) -> Floats:
        """Posterior draws of every arm's mean less 0.5, as (count, arms).

        The weights are drawn with the quirks integrated out, and then the quirks given the
        weights, so the cost is linear in the number of arms.
        """
        design, plays, surplus = self._design, self._plays, self._surplus
        spread = _NOISE + plays * _QUIRK
        precision = np.eye(design.shape[1]) + (design.T * (plays / spread)) @ design
        jitter = np.linalg.cholesky(precision) @ rng.standard_normal((len(precision), count))
        weights = np.linalg.solve(precision, (design.T @ (surplus / spread))[:, None] + jitter)
        fitted = (design @ weights).T
        quirks = rng.standard_normal(fitted.shape) * np.sqrt(_QUIRK * _NOISE / spread)
        draws: Floats = (_NOISE * fitted + _QUIRK * surplus) / spread + quirks
        return draws


def _design(places: Floats) -> Floats:
    """Features with unit-normal weights, whatever the space's origin, unit or dimension."""
    axes, lengths, _ = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
    radius = np.sqrt((lengths**2).sum() / len(places)) or 1.0
    level = np.full(len(places), np.sqrt(_LEVEL))
    return np.column_stack([level, axes * lengths * np.sqrt(_TREND) / radius])

"""Priors for a new room, from what the same arms earned in other rooms.

The model is beta-binomial: in each room an arm's rate is drawn from Beta(κμ, κ(1 − μ)), with a
mean μ for each arm and one concentration κ for them all. The likeliest κ is infinite whenever a
few rooms happen to agree, so κ is averaged over its posterior instead, and the prior is widened
by what is still unknown about μ. Little evidence then gives a weak prior.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sail_core.bandit.arguments import require_between
from sail_core.bandit.belief import LEAST_SHAPE, MOST_COUNT, Floats, Prior
from sail_core.bandit.positions import Arm
from sail_core.errors import UsageError

Counts: TypeAlias = Mapping[Arm, tuple[float, float]]
"""One room's successes and failures for each arm."""

_CONCENTRATIONS = np.geomspace(1, 2000, 48)


def fit_priors(rooms: Iterable[Counts[Arm]] | Mapping[Any, Counts[Arm]]) -> dict[Arm, Prior]:
    """A prior for each arm that any room names. An arm that was never played gets a flat one.

    >>> priors = fit_priors([{"a": (8, 2), "b": (1, 9)}, {"a": (14, 6)}])
    >>> priors["a"].mean > 0.6 > 0.3 > priors["b"].mean
    True
    """
    arms: dict[Arm, int] = {}
    cells = []
    for room in rooms.values() if isinstance(rooms, Mapping) else rooms:
        if not isinstance(room, Mapping):
            raise UsageError(f"a room must map arms to (successes, failures), not be {room!r}")
        for arm, counts in room.items():
            cells.append((arms.setdefault(arm, len(arms)), *_require_counts(arm, counts)))
    table = np.array([cell for cell in cells if cell[1] + cell[2] > 0])
    priors = dict.fromkeys(arms, Prior())
    if not table.size:
        return priors

    played, index = np.unique(table[:, 0].astype(np.intp), return_inverse=True)
    fits = [_fit(index, table[:, 1], table[:, 2], kappa) for kappa in _CONCENTRATIONS]
    evidence, means, variances = map(np.array, zip(*fits, strict=True))
    # The hyperprior is flat in 1/√κ, which is about how far an arm's rate varies across rooms.
    weights = np.exp(evidence - evidence.max()) / np.sqrt(_CONCENTRATIONS)
    mean = np.average(means, axis=0, weights=weights)
    variance = np.average(variances + (means - mean) ** 2, axis=0, weights=weights)
    strength = mean * (1 - mean) / variance - 1
    names = list(arms)
    for position, rate, size in zip(played, mean, strength, strict=True):
        alpha, beta = (max(LEAST_SHAPE, share * size) for share in (rate, 1 - rate))
        priors[names[position]] = Prior(alpha=alpha, beta=beta)
    return priors


def _fit(
    arm: NDArray[np.intp], successes: Floats, failures: Floats, kappa: float
) -> tuple[float, Floats, Floats]:
    """Given κ: the log evidence, and the mean and variance of each arm's rate in a new room."""
    from scipy.special import betaln, digamma

    plays = successes + failures
    # Plays in one room share that room's rate, so together they are worth at most κ + 1.
    worth = (kappa + 1) / (kappa + plays)
    known = np.bincount(arm, worth * plays) + 2
    mean = (np.bincount(arm, worth * successes) + 1) / known
    # That average is biased, as a bandit plays an arm more where it pays. The likelihood is not,
    # and expectation-maximisation climbs it.
    for _ in range(200):
        up, down = (
            np.bincount(arm, shape[arm] * (digamma(shape[arm] + counts) - digamma(shape)[arm])) + 1
            for shape, counts in ((kappa * mean, successes), (kappa * (1 - mean), failures))
        )
        before, mean = mean, up / (up + down)
        if np.all(np.abs(mean - before) < 1e-4 * mean * (1 - mean)):
            break

    alpha, beta = kappa * mean, kappa * (1 - mean)
    likelihood = betaln(alpha[arm] + successes, beta[arm] + failures) - betaln(alpha, beta)[arm]
    # Laplace's method integrates each μ out, against a flat prior.
    spread = mean * (1 - mean) / (known + 1)
    evidence = likelihood.sum() + np.log(spread).sum() / 2
    return evidence, mean, spread + (mean * (1 - mean) - spread) / (kappa + 1)


def _require_counts(arm: object, counts: tuple[float, float]) -> tuple[float, float]:
    try:
        successes, failures = counts
    except (TypeError, ValueError):
        raise UsageError(f"{arm!r} needs (successes, failures), not {counts!r}") from None
    return (
        require_between("successes", successes, 0, MOST_COUNT),
        require_between("failures", failures, 0, MOST_COUNT),
    )

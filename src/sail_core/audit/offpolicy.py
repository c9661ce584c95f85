"""What another policy would have earned, estimated from the decisions that were logged."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from sail_core.audit.sequential import Floats
from sail_core.errors import UsageError

MIN_EFFECTIVE = 30
"""Below this effective sample size a handful of decisions carry the estimate."""


class Estimate(Struct, frozen=True, kw_only=True):
    """A policy's mean reward, three ways. They are `None` if the log cannot support a figure."""

    ipw: float | None
    """Inverse propensity weighting: unbiased, and noisy."""
    self_normalised: float | None
    doubly_robust: float | None
    effective_size: float
    """About how many of the policy's own decisions the log is worth."""
    max_weight: float


def off_policy(
    *,
    actions: ArrayLike,
    rewards: ArrayLike,
    propensities: ArrayLike,
    target: ArrayLike,
    model: ArrayLike = 0.0,
) -> Estimate:
    """Estimate the mean reward of `target`, which gives each action's chance in each decision.

    `actions` (from 0), `rewards` and `propensities` have one entry for each decision. `target`
    and `model`, which predicts the rewards, are (decisions, actions), or one row for them all.
    """
    taken = np.asarray(actions)
    earned, chances, policy, predicted = (
        np.asarray(part, dtype=np.float64) for part in (rewards, propensities, target, model)
    )
    if not (taken.ndim == 1 and taken.size and taken.shape == earned.shape == chances.shape):
        raise UsageError("actions, rewards and propensities need one entry for each decision")
    try:
        policy = np.broadcast_to(policy, (taken.size, *policy.shape[-1:]))
        predicted = np.broadcast_to(predicted, policy.shape)
    except ValueError as error:
        raise UsageError("target and model must be (decisions, actions), or one row") from error
    if policy.ndim != 2 or policy.min() < 0 or not np.allclose(policy.sum(axis=1), 1):
        raise UsageError("each row of target must hold probabilities that sum to 1")
    if taken.dtype.kind not in "iu" or taken.min() < 0 or taken.max() >= policy.shape[1]:
        raise UsageError(f"actions must be whole numbers from 0 to {policy.shape[1] - 1}")
    if not ((chances > 0) & (chances <= 1 + 1e-9)).all():
        raise UsageError("propensities must be above 0 and at most 1")
    if not (np.isfinite(earned).all() and np.isfinite(predicted).all()):
        raise UsageError("rewards and their predictions must be finite")

    played = np.arange(taken.size), taken
    return weigh(
        weights=policy[played] / chances,
        rewards=earned,
        predicted=predicted[played],
        direct=(policy * predicted).sum(axis=1),
    )


def weigh(*, weights: Floats, rewards: Floats, predicted: Floats, direct: Floats) -> Estimate:
    """`predicted` is the model's reward for the logged action, and `direct` for the policy."""
    effective = float(weights.sum() ** 2 / (weights @ weights)) if weights @ weights else 0.0
    if effective < MIN_EFFECTIVE:
        return withheld(effective, float(weights.max()))
    return Estimate(
        ipw=float(np.mean(weights * rewards)),
        self_normalised=float(weights @ rewards / weights.sum()),
        doubly_robust=float(np.mean(direct + weights * (rewards - predicted))),
        effective_size=effective,
        max_weight=float(weights.max()),
    )


def withheld(effective_size: float = 0.0, max_weight: float = 0.0) -> Estimate:
    """No figure, and the diagnostics that say why."""
    return Estimate(
        ipw=None,
        self_normalised=None,
        doubly_robust=None,
        effective_size=effective_size,
        max_weight=max_weight,
    )

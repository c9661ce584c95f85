"""Optimistic estimates of an arm's mean reward. Each works element by element."""

import numpy as np

from sail_core.bandit.belief import Floats, Values

# Stands in for a count of zero, so that an untried arm gets a huge bonus without a branch.
_TRACE = 1e-12
_TOP = 1 - 1e-16


def frequency(alpha: Values, beta: Values) -> tuple[Values, Values]:
    """The mean reward and the number of plays. What a prior adds to a flat one counts as plays."""
    won, lost = alpha - 1.0, beta - 1.0
    # (x + |x|) / 2 is max(x, 0), in a form that is quick on both floats and arrays.
    successes = (won + abs(won)) * 0.5
    plays = successes + (lost + abs(lost)) * 0.5 + _TRACE
    return successes / plays, plays


def moments(alpha: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of Beta(alpha, beta)."""
    total = alpha + beta
    mean = alpha / total
    return mean, np.sqrt(mean * (1 - mean) / (total + 1))


def kl_bound(log_steps: float | Floats, alpha: Floats, beta: Floats) -> Floats:
    """The largest q with n · KL(mean, q) ≤ ln t."""
    mean, plays = frequency(alpha, beta)
    p = np.minimum(np.maximum(mean, _TRACE), 1 - _TRACE)
    rest, radius = 1 - p, log_steps / plays
    target = radius - p * np.log(p) - rest * np.log(rest)
    # The divergence is convex in u = −ln(1 − q), so Newton's method falls straight to the root
    # from above. It starts at the least of three upper bounds, one of which is always close.
    gap = np.minimum(radius + (radius * (radius + 2 * p)) ** 0.5, (2 * rest * radius) ** 0.5)
    u = np.minimum(target / rest, -np.log(np.maximum(rest - gap, 1e-300)))
    for _ in range(5):
        q = -np.expm1(-u)
        u = u - (rest * u - p * np.log(q) - target) * q / (q - p)
    bound: Floats = -np.expm1(-u)
    return bound


def gittins_bound(horizon: float | Floats, alpha: Floats, beta: Floats) -> Floats:
    """The λ with λ − mean = (horizon − 1) · E[(θ − λ)⁺], where θ is Beta(alpha, beta)."""
    from scipy.special import betainc, betaln

    shape = alpha.shape
    later = np.broadcast_to(horizon - 1, shape).ravel()
    alpha, beta = alpha.ravel(), beta.ravel()
    total, log_norm = alpha + beta, betaln(alpha, beta)
    mean, deviation = moments(alpha, beta)
    # The search starts near the answer for a normal posterior, corrected for the skew.
    z = np.maximum(np.sqrt(2 * np.log1p(later)) - 1.25, 0)
    start = mean + deviation * z + (z > 0) * (1 - 2 * mean) / (total + 2) * (z * z + 1) / 3
    index: Floats = np.clip(start, mean, np.minimum(1 - (1 - mean) / np.sqrt(later + 1), _TOP))
    # Each arm stops by itself, so its index does not depend on what it is batched with.
    moving = np.arange(index.size)
    while moving.size:
        a, b, x, left = alpha[moving], beta[moving], index[moving], later[moving]
        slope = 1 + left * betainc(b, a, 1 - x)
        # x (1 − x) times the density, which is (a + b) · E[(θ − mean) · 1(θ > x)].
        height = np.exp(a * np.log(x) + b * np.log1p(-x) - log_norm[moving])
        newton = mean[moving] + left * height / (a + b) / slope - x
        # Halley's correction saves a call of betainc, which is most of the cost.
        bend = newton * left * height / (2 * x * (1 - x) * slope)
        step = newton / (1 - np.clip(bend, -0.5, 0.5))
        index[moving] = np.minimum(x + step, _TOP)
        tolerance = np.where(np.abs(bend) < 0.05, 0.1, 1e-3) * deviation[moving]
        moving = moving[np.abs(index[moving] - x) > tolerance]
    return index.reshape(shape)

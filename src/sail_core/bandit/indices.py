"""Optimistic estimates of an arm's mean reward, from its posterior's two parameters.

Each works element by element. Those typed `Values` take floats as well as arrays, because
Python's arithmetic on a few floats is quicker than NumPy's on a short array.
"""

import numpy as np

from sail_core.bandit.belief import Floats, Values

# Stands in for a count of zero, so that an untried arm gets a huge bonus without a branch.
_TRACE = 1e-12
_TOP = 1 - 1e-16


def _frequency(alpha: Values, beta: Values) -> tuple[Values, Values]:
    """The mean reward and the number of plays. What a prior adds to a flat one counts as plays."""
    won, lost = alpha - 1.0, beta - 1.0
    successes = (won + abs(won)) * 0.5  # max(won, 0), in a form that floats and arrays share.
    plays = successes + (lost + abs(lost)) * 0.5 + _TRACE
    return successes / plays, plays


def hoeffding_bound(log_steps: Values, alpha: Values, beta: Values) -> Values:
    """The mean plus √(2 ln t / n)."""
    mean, plays = _frequency(alpha, beta)
    bound: Values = mean + (2.0 * log_steps / plays) ** 0.5
    return bound


def kl_bound(log_steps: Floats, alpha: Floats, beta: Floats) -> Floats:
    """The largest q with n · KL(mean, q) ≤ ln t."""
    mean, plays = _frequency(alpha, beta)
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
    total = alpha + beta
    mean, log_norm = alpha / total, betaln(alpha, beta)
    deviation = np.sqrt(mean * (1 - mean) / (total + 1))
    # The equation is convex, so Newton's method converges from anywhere. It starts near the
    # answer for a normal posterior, and each arm stops by itself, whatever it is batched with.
    normal = mean + deviation * np.maximum(np.sqrt(2 * np.log1p(later)) - 1.25, 0)
    index: Floats = np.minimum(normal, np.minimum(1 - (1 - mean) / np.sqrt(later + 1), _TOP))
    moving = np.arange(index.size)
    while moving.size:
        a, b, x, m = alpha[moving], beta[moving], index[moving], mean[moving]
        tail = betainc(b, a, 1 - x)
        # E[(θ − m) · 1(θ > x)] has this closed form.
        excess = np.exp(a * np.log(x) + b * np.log1p(-x) - log_norm[moving]) / (a + b)
        better = m + later[moving] * excess / (1 + later[moving] * tail)
        index[moving] = better = np.minimum(better, _TOP)
        moving = moving[np.abs(better - x) > 1e-3 * deviation[moving]]
    return index.reshape(shape)

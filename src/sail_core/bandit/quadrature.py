"""The chance that each of several Beta draws, less its background, is the largest.

    P(a wins) = ∫ f_a(y + b_a) ∏_{j ≠ a} F_j(y + b_j) dy

A fixed grid steps over a narrow posterior, so the line is cut into panels that follow each
posterior's own scale. Each arm's mass in a panel is exact, from the incomplete beta function.
Quadrature only decides how those masses interleave inside the panel, and it is checked twice:
against each mass, and against the exact chance that the largest draw falls there. A panel that
fails is cut finer. The panels of many decisions share one array, with arms on the first axis.
"""

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray
from scipy.special import betainc, betaln

from sail_core.bandit.belief import Floats

_TOLERANCE = 5e-8
"""The estimated error allowed in one panel."""
_NEGLIGIBLE = 1e-11
"""A panel with less chance than this of holding the largest draw is skipped."""
_ROUNDS = 16
_ARMS_AT_ONCE = 600
"""Keeps the working arrays in the processor's cache."""

_KNOTS = np.array([-6.0, -2, -1, 0, 1, 2, 6])
_FINER = np.array([0, 1 / 256, 1 / 16, 1 / 4, 1 / 2, 3 / 4, 15 / 16, 255 / 256, 1])


def _rule(order: int) -> tuple[Floats, Floats, Floats]:
    """Nodes and weights on [0, 1], and the matrix that integrates from 0 up to each node.

    This is Gauss–Legendre after the change of variable 3u² − 2u³, which smooths the singularity
    that a fractional count puts at the end of a density's support.
    """
    roots, weights = legendre.leggauss(order)
    u = (roots + 1) / 2
    stretch = 3 * u * (1 - u)
    lagrange = np.linalg.inv(legendre.legvander(roots, order - 1))
    partial = legendre.legval(roots, legendre.legint(lagrange, lbnd=-1))
    return u * u * (3 - 2 * u), weights * stretch, partial * stretch[:, None]


_NODES, _WEIGHTS, _PARTIAL = _rule(20)


def win_probabilities(alpha: Floats, beta: Floats, background: Floats) -> Floats:
    """Each arm's chance of winning each decision. All four arrays are (decisions, arms)."""
    size = max(1, _ARMS_AT_ONCE // alpha.shape[1])
    parts = (slice(start, start + size) for start in range(0, len(alpha), size))
    wins = np.concatenate([_integrate(alpha[p].T, beta[p].T, -background[p].T) for p in parts])
    wins = np.maximum(wins, 0.0)
    chances: Floats = wins / wins.sum(axis=1, keepdims=True)
    return chances


def _integrate(alpha: Floats, beta: Floats, low: Floats) -> Floats:
    """Integrate panel by panel until each passes its checks. Arm a's draw starts at low[a]."""
    arms = np.array([alpha, beta, betaln(alpha, beta), low])
    wins = np.zeros(alpha.shape[::-1])
    decision, cuts = np.arange(len(wins)), _first_cuts(alpha, beta, low)
    for rounds_left in reversed(range(_ROUNDS)):
        decision, left, right, shares, error = _panels(arms, decision, cuts)
        rough = error > (_TOLERANCE if rounds_left else np.inf)
        np.add.at(wins, decision, (shares * ~rough).T)
        if not rough.any():
            break
        decision, left, right = decision[rough], left[rough, None], right[rough, None]
        cuts = np.minimum(left + (right - left) * _FINER, right)
        cuts[:, -1:] = right
    return wins


def _first_cuts(alpha: Floats, beta: Floats, low: Floats) -> Floats:
    """Each decision's sorted cuts: a few around every posterior, some deviations apart.

    They sit on multiples of a power of two, so similar arms share their cuts and the number of
    panels grows far more slowly than the number of arms.
    """
    total = alpha + beta
    mean = alpha / total
    deviation = np.sqrt(mean * (1 - mean) / (total + 1))
    spacing = np.exp2(np.ceil(np.log2(2.5 * deviation)))
    knots = (np.rint((low + mean) / spacing) + _KNOTS[:, None, None]) * spacing
    knots = np.minimum(np.maximum(knots, low), low + 1)
    # The largest draw is seldom under the highest of the first knots, so one panel does for that.
    knots = np.maximum(knots, knots[0].max(axis=0)).reshape(-1, low.shape[1])
    start = low.max(axis=0, keepdims=True)
    return np.sort(np.concatenate([start, knots, start + 1]).T)


def _panels(
    arms: Floats, decision: NDArray[np.intp], cuts: Floats
) -> tuple[NDArray[np.intp], Floats, Floats, Floats, Floats]:
    """For each panel between the cuts: its decision, two ends, each arm's share, and the error."""
    distinct = np.ones(cuts.shape, dtype=bool)
    distinct[:, 1:] = cuts[:, 1:] > cuts[:, :-1]
    row, edge = distinct.nonzero()[0], cuts[distinct]
    decision = decision[row]
    alpha, beta, log_norm, low = arms[:, :, decision]
    # The divisor is 1 but for rounding. It makes the top of an arm's support exactly 1.
    x = (edge - low) / (low + 1 - low)
    below = betainc(alpha, beta, np.minimum(np.maximum(x, 0.0), 1.0))
    all_below, others_below = _products(below)

    chance = all_below[1:] - all_below[:-1]
    start = ((row[1:] == row[:-1]) & (chance > _NEGLIGIBLE)).nonzero()[0]
    end = start + 1
    width = edge[end] - edge[start]
    nodes = x[:, start, None] + width[:, None] * _NODES
    height = _density(nodes, alpha[:, start, None], beta[:, start, None], log_norm[:, start, None])
    height *= width[:, None]
    missed = below[:, end] - below[:, start] - height @ _WEIGHTS
    height += missed[..., None]
    inside = np.minimum(below[:, start, None] + height @ _PARTIAL, 1.0)
    shares = (height * _products(inside)[1]) @ _WEIGHTS

    # Mass put in the wrong part of a panel matters only as far as the rivals vary across it.
    misplaced = np.abs(missed) * (others_below[:, end] - others_below[:, start])
    error = misplaced.sum(axis=0) + np.abs(shares.sum(axis=0) - chance[start])
    return decision[start], edge[start], edge[end], shares, error


def _density(x: Floats, alpha: Floats, beta: Floats, log_norm: Floats) -> Floats:
    supported = (x > 0) & (x < 1)
    x = np.where(supported, x, 0.5)
    exponent = (alpha - 1) * np.log(x) + (beta - 1) * np.log(1 - x) - log_norm
    # exp is several times slower where it underflows.
    density: Floats = np.exp(np.maximum(exponent, -100.0)) * supported
    return density


def _products(below: Floats) -> tuple[Floats, Floats]:
    """The product over all arms, and for each arm the product over the others."""
    below = np.maximum(below, 1e-100)
    product = below.prod(axis=0)
    return product, product / below

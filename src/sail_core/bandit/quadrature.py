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
from sail_core.bandit.indices import moments

_TOLERANCE = 2e-7
"""The estimated error allowed in one panel."""
_NEGLIGIBLE = 1e-11
"""A panel with less chance than this of holding the largest draw is skipped."""
_ROUNDS = 16
_ARMS_AT_ONCE = 600
"""Keeps the working arrays in the processor's cache."""

_KNOTS = np.array([-8.0, -3, -1, 0, 1, 3, 8]).reshape(-1, 1, 1)
_FINER = np.array([0, 2**-12, 2**-6, 1 / 4, 1 / 2, 3 / 4, 1 - 2**-6, 1 - 2**-12, 2])
"""Where a failed panel is cut. The last overshoots, to be clipped exactly to the panel's end."""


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
    wins = np.empty(alpha.shape)
    for start in range(0, len(wins), size):
        part = slice(start, start + size)
        wins[part] = _integrate(alpha[part].T, beta[part].T, -background[part].T)
    wins = np.maximum(wins, 0.0)
    wins /= wins.sum(axis=1, keepdims=True)
    return wins


def _integrate(alpha: Floats, beta: Floats, low: Floats) -> Floats:
    """Integrate panel by panel until each passes its checks. Arm a's draw starts at low[a]."""
    arms = np.array([alpha, beta, betaln(alpha, beta), low])
    wins = np.zeros(alpha.shape[::-1])
    decision, cuts = np.arange(len(wins)), _first_cuts(alpha, beta, low)
    for rounds_left in reversed(range(_ROUNDS)):
        decision, ends, shares, error = _panels(arms, decision, cuts)
        rough = error > (_TOLERANCE if rounds_left else np.inf)
        np.add.at(wins, decision, (shares * ~rough).T)
        if not rough.any():
            break
        decision, (left, right) = decision[rough], ends[:, rough, None]
        cuts = np.minimum(left + (right - left) * _FINER, right)
    return wins


def _first_cuts(alpha: Floats, beta: Floats, low: Floats) -> Floats:
    """Each decision's sorted cuts: a few around every posterior, some deviations apart.

    They sit on multiples of a power of two, so similar arms share their cuts and the number of
    panels grows far more slowly than the number of arms.
    """
    mean, deviation = moments(alpha, beta)
    spacing = np.exp2(np.ceil(np.log2(2.5 * deviation)))
    knots = (np.rint((low + mean) / spacing) + _KNOTS) * spacing
    start = low.max(axis=0, keepdims=True)
    # The top of an arm's support needs a cut of its own only if the density ends abruptly.
    knots = np.minimum(knots, np.where(beta < 6, low, start) + 1)
    # The largest draw is seldom under the highest of the first knots, so one panel does for that.
    knots = np.maximum(knots, np.maximum(knots[0].max(axis=0), start))
    return np.sort(np.concatenate([start, *knots, start + 1]).T)


def _panels(
    arms: Floats, decision: NDArray[np.intp], cuts: Floats
) -> tuple[NDArray[np.intp], Floats, Floats, Floats]:
    """For each panel between the cuts: its decision, two ends, each arm's share, and the error."""
    distinct = np.ones(cuts.shape, dtype=bool)
    distinct[:, 1:] = cuts[:, 1:] > cuts[:, :-1]
    row, edge = distinct.nonzero()[0], cuts[distinct]
    decision = decision[row]
    alpha, beta, log_norm, low = arms.take(decision, axis=2)
    # The divisor is 1 but for rounding. It makes the top of an arm's support exactly 1.
    x = (edge - low) / (low + 1 - low)
    below = betainc(alpha, beta, np.minimum(x, 1.0))
    all_below, others_below = _products(below)

    chance = all_below[1:] - all_below[:-1]
    left = ((row[1:] == row[:-1]) & (chance > _NEGLIGIBLE)).nonzero()[0]
    at_edges = np.array([below, others_below, x, alpha, beta, log_norm])
    at_left = at_edges.take(left, axis=2)
    mass, rivalry, width = at_edges[:3].take(left + 1, axis=2) - at_left[:3]
    below, _, x, alpha, beta, log_norm = at_left[..., None]
    width = width[..., None]

    height = _density(x + width * _NODES, alpha, beta, log_norm) * width
    missed = mass - height @ _WEIGHTS
    height += missed[..., None]
    inside = np.minimum(below + height @ _PARTIAL, 1.0)
    shares = (height * _products(inside)[1]) @ _WEIGHTS
    # Mass put in the wrong part of a panel matters only as far as the rivals vary across it.
    error = np.abs(missed * rivalry).sum(axis=0) + np.abs(shares.sum(axis=0) - chance[left])
    return decision[left], np.array([edge[left], edge[left + 1]]), shares, error


def _density(x: Floats, alpha: Floats, beta: Floats, log_norm: Floats) -> Floats:
    """The Beta density. Its arguments are kept where log and exp are finite, and quick."""
    inner = np.minimum(np.maximum(x, 1e-100), 1 - 1e-16)
    exponent = (alpha - 1) * np.log(inner) + (beta - 1) * np.log(1 - inner) - log_norm
    density: Floats = np.exp(np.maximum(exponent, -100.0)) * (inner == x)
    return density


def _products(below: Floats) -> tuple[Floats, Floats]:
    """The product over all arms, and for each arm the product over the others."""
    below = np.maximum(below, 1e-100)
    product = below.prod(axis=0)
    return product, product / below

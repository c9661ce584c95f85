"""The Gittins index as a fitted polynomial, for simulations that need it millions of times.

Counted in deviations above the posterior mean, the index is a smooth function of three numbers:
that mean, the coarseness √(1/α + 1/β), and the logarithm of the horizon. So it is solved once on a
grid of Chebyshev points, and the polynomial through those points gives it everywhere between them,
to within the solver's own tolerance of a thousandth of a deviation.
"""

import math
from functools import cache

import numpy as np

from sail_core.bandit.belief import Floats
from sail_core.bandit.indices import gittins_bound, moments

_POINTS = 14
"""The size of the grid along each axis. Every axis is scaled to run from −1 to 1."""
_BAND = 4
"""Each span of this width in the horizon's logarithm has a polynomial of its own."""
_LONGEST = math.exp(4 * _BAND)
_ARMS_AT_ONCE = 2048
"""Keeps the working arrays in the processor's cache."""


def fitted_gittins(horizon: float, alpha: Floats, beta: Floats) -> Floats:
    """`gittins_bound` for many arms with one horizon. What the grid does not cover is solved."""
    if not 1 < horizon < _LONGEST or min(alpha.min(), beta.min()) < 1:
        # The runs of a simulation share many posteriors, and each needs solving only once.
        distinct, places = np.unique(alpha + 1j * beta, return_inverse=True)
        return gittins_bound(horizon, distinct.real, distinct.imag)[places].reshape(alpha.shape)
    band, within = divmod(math.log(horizon) / _BAND, 1)
    surface = _coefficients(band) @ (2 * within - 1) ** np.arange(_POINTS)
    mean, deviation = moments(alpha, beta)
    axes = np.array([2 * mean, np.sqrt(2 / alpha + 2 / beta)]).reshape(2, -1) - 1
    heights = np.empty(alpha.size)
    for start in range(0, alpha.size, _ARMS_AT_ONCE):
        part = slice(start, start + _ARMS_AT_ONCE)
        powers = _powers(axes[:, part])
        heights[part] = np.einsum("in,in->n", powers[:, 0], surface @ powers[:, 1])
    # A matrix product may round two equal columns differently, and equal arms must stay tied.
    return mean + deviation * heights.round(7).reshape(alpha.shape)


@cache
def _coefficients(band: float) -> Floats:
    """One band's polynomial, by the powers of the mean, the coarseness and the horizon."""
    points = np.polynomial.chebyshev.chebpts1(_POINTS)
    x, y, t = np.meshgrid(*[(points + 1) / 2] * 3, indexing="ij")
    alpha, beta = 0.5 / (y * y * (1 - x)), 0.5 / (y * y * x)
    mean, deviation = moments(alpha, beta)
    fit: Floats = (gittins_bound(np.exp((band + t) * _BAND), alpha, beta) - mean) / deviation
    inverse = np.linalg.inv(_powers(points).T)
    for _ in range(3):  # Each pass turns one axis from values at the points into coefficients.
        fit = inverse @ fit.transpose(1, 2, 0)
    return fit


def _powers(x: Floats) -> Floats:
    """1, x, x² and so on, along a new first axis. This is several times as fast as `np.vander`."""
    powers = np.ones((_POINTS, *x.shape))
    for degree in range(1, _POINTS):
        np.multiply(powers[degree - 1], x, out=powers[degree])
    return powers

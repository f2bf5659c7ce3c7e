"""Log-densities that keep their digits at trillions of games.

Written the plain way, each is a small difference of terms near 1e14, which doubles hold to 0.01.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from patiencelab.core.formatting import log10


def softplus_rise(centre: float, step: ArrayLike) -> NDArray[np.float64]:
    """Return log(1 + e^(centre + step)) - log(1 + e^centre), to a relative error."""
    step = np.asarray(step, dtype=float)
    near = np.log1p(expit(centre) * np.expm1(np.clip(step, -1, 1)))
    return np.where(abs(step) < 1, near, np.logaddexp(0, centre + step) - np.logaddexp(0, centre))


def chance(log_odds: float) -> Fraction:
    """Turn log-odds into a probability whose complement is as precise as itself."""
    odds = Fraction(math.exp(-abs(log_odds)))
    return (odds if log_odds < 0 else 1) / (1 + odds)


def log_power(base: Fraction, exponent: float) -> float:
    """Return log(base^exponent), where 0^0 is 1 and ``base`` may be too small for a float."""
    if exponent == 0:
        return 0.0
    return exponent * log10(base) * math.log(10) if base else -math.inf


def log_beta_kernel(a: float | Fraction, b: float | Fraction, p: Fraction) -> float:
    """Return log(p^a (1 - p)^b / B(a, b)): the log-density of the log-odds under Beta(a, b).

    >>> round(math.exp(log_beta_kernel(2, 3, Fraction(1, 2))), 12)
    0.375
    """
    a, b = Fraction(a), Fraction(b)
    total = a + b
    # Stirling's formula takes out the large terms, which then cancel in exact arithmetic.
    at_mean = 0.5 * math.log(a * b / total / (2 * math.pi))
    at_mean += _stirling_error(total) - _stirling_error(a) - _stirling_error(b)
    return at_mean + log_power(p * total / a, float(a)) + log_power((1 - p) * total / b, float(b))


def log_binomial_mass(wins: int, games: int, p: Fraction) -> float:
    """Return the logarithm of the chance of exactly ``wins`` wins."""
    losses = games - wins
    if wins == 0 or losses == 0:
        return log_power(p, wins) + log_power(1 - p, losses)
    return log_beta_kernel(wins, losses, p) + math.log(games / (wins * losses))


def _stirling_error(value: Fraction) -> float:
    x = float(value)
    if x < 50:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - 0.5 * math.log(2 * math.pi)
    return (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x

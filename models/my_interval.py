"""An interval method of your own. Copy this file, change the function, and grade it:

    patiencelab coverage --game clock --games 1:500 --method models/my_interval.py:interval

The function gets the wins, the games and a two-sided level, and returns (low, high). It may be
written for plain numbers. If it also works on NumPy arrays, as this one does, it runs much faster.
"""

import numpy as np
from scipy.special import ndtri


def interval(wins, games, level):
    """Keep Wald's width, but centre it where Wilson does."""
    z = ndtri((1 + level) / 2)
    estimate = wins / games
    centre = (wins + z**2 / 2) / (games + z**2)
    half_width = z * np.sqrt(estimate * (1 - estimate) / games)
    return np.maximum(centre - half_width, 0), np.minimum(centre + half_width, 1)

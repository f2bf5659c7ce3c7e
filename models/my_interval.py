"""An interval method of your own. Copy this file, change the function, and grade it:

    patiencelab coverage --game clock --games 1:500 --method models/my_interval.py:interval

The function gets the wins, the games and a two-sided level, and returns (low, high). It may be
written for plain numbers. If it also works on NumPy arrays, as this one does, it runs much faster.
"""

import numpy as np
from scipy.special import ndtri


def interval(wins, games, level):
    """Wald's limits after one imaginary game: a loss for the lower, and a win for the upper."""
    z = ndtri((1 + level) / 2)
    after_loss, after_win = wins / (games + 1), (wins + 1) / (games + 1)
    low = after_loss - z * np.sqrt(after_loss * (1 - after_loss) / games)
    high = after_win + z * np.sqrt(after_win * (1 - after_win) / games)
    return np.maximum(low, 0), np.minimum(high, 1)

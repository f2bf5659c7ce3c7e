"""A subtly wrong model of a win probability, which calibration catches (exit status 1).

    patiencelab calibrate --model models/poisson_model.py:model

It treats the wins as Poisson. For clock or modulo 3 its answers look right, and it passes any test
on data that it makes itself. But a Poisson count has variance np, not np(1 - p), so the posterior
is too wide wherever wins are common, and its prior says that they may well be.
"""

import pymc as pm


def model(wins, games):
    """Wins are rare events, at the rate p per game."""
    with pm.Model() as poisson:
        p = pm.Beta("p", 1, 1)
        pm.Poisson("wins", mu=games * p, observed=wins)
    return poisson

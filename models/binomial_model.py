"""A right model of a win probability. Copy it to start your own.

patiencelab calibrate --model models/binomial_model.py:model
"""

import pymc as pm


def model(wins, games):
    """Every chance of a win is equally likely beforehand, and games are independent."""
    with pm.Model() as binomial:
        p = pm.Beta("p", 1, 1)
        pm.Binomial("wins", n=games, p=p, observed=wins)
    return binomial

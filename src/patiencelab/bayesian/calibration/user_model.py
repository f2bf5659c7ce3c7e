"""Replicates of a user's model: p comes from its prior, and the wins from the true binomial."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlog1py, xlogy

from patiencelab.bayesian.calibration.lifting import compile_builds
from patiencelab.bayesian.calibration.replicates import Replicate
from patiencelab.bayesian.stack import interpreted, pm
from patiencelab.core.errors import InputError, quoted
from patiencelab.core.formatting import counted
from patiencelab.core.progress import track

ModelFunction = Callable[[int, int], Any]
_CONTRACT = "It must take (wins, games) and return a PyMC model with one probability called p."
_NO_PRIOR = (
    "The model's prior of p depends on the wins, and has no meaning at wins=0, games=0. "
    "Choose a prior that does not look at the data."
)


def user_replicates(
    function: ModelFunction, name: str, rng: np.random.Generator, count: int, games: int
) -> Iterator[Replicate]:
    """Yield ``count`` replicates. ``name`` is what error messages call the model."""
    build = partial(_build, function, name)
    with _explained(f"Cannot draw p from the prior of {name}", "Give p a proper prior."):
        truths = _prior_draws(build, games, count, int(rng.integers(2**31)))
    if not ((truths >= 0) & (truths <= 1)).all():
        raise InputError(f"The prior of {name} lets p leave the range 0 to 1. {_CONTRACT}")
    wins = rng.binomial(games, truths).tolist()
    with (
        _explained(f"Cannot compile {name}", "It needs a density with a gradient, for NUTS."),
        track("Building the model"),
    ):
        jobs = compile_builds(lambda won: build(won, games), wins)
    for truth, won in zip(truths, wins, strict=True):
        described = f"{counted(won, 'win')} in {counted(games, 'game')}"
        yield Replicate(*jobs[won], {"p": truth}, partial(_quantities, won, games), described)


def _quantities(wins: int, games: int, values: Mapping[str, Any]) -> tuple[Any, Any]:
    p = values["p"]
    with np.errstate(all="ignore"):
        return p, np.fmax(xlogy(wins, p) + xlog1py(games - wins, -p), -1e300)


@contextmanager
def _explained(failure: str, remedy: str) -> Iterator[None]:
    """Run a user's code: its errors are bad input, and what it prints stays out of the JSON."""
    try:
        with interpreted(), redirect_stdout(sys.stderr):
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        cause = str(error).strip().partition("\n")[0][:300].rstrip(".")
        raise InputError(f"{failure}: {type(error).__name__}: {cause}. {remedy}") from error


def _build(function: ModelFunction, name: str, wins: int, games: int) -> Any:
    with _explained(f"{name} failed at wins={wins}, games={games}", _CONTRACT):
        model = function(wins, games)
    if not isinstance(model, pm.Model):
        raise InputError(f"{name} returned {quoted(model)}, which is no model. {_CONTRACT}")
    unobserved = {variable.name for variable in model.unobserved_RVs}
    if not model.free_RVs or unobserved.isdisjoint(["p", model.name_for("p")]):
        raise InputError(f"{name} has no unobserved random variable p. {_CONTRACT}")
    if discrete := [variable.name for variable in model.discrete_value_vars]:
        raise InputError(
            f"{name} has the discrete unknown {quoted(discrete[0])}, which NUTS cannot sample. "
            "Give it observed=..., or sum it out."
        )
    return model


def _prior_draws(build: ModelFunction, games: int, count: int, seed: int) -> NDArray[np.float64]:
    def draw(wins: int, played: int, size: int) -> NDArray[np.float64]:
        drawn = np.asarray(pm.draw(build(wins, played)["p"], size, random_seed=seed), float)
        if drawn.size != size:
            raise InputError(f"The model's p has {drawn.size // size} elements. {_CONTRACT}")
        return drawn.ravel()

    # If the law of p moves with the wins, it is no prior. What holds before any game is.
    if np.allclose(draw(0, games, 20), draw(games, games, 20), atol=0, equal_nan=True):
        return draw(0, games, count)
    try:
        drawn = draw(0, 0, count)
    except ValueError as error:
        raise InputError(_NO_PRIOR) from error
    if np.isnan(drawn).any():
        raise InputError(_NO_PRIOR)
    return drawn

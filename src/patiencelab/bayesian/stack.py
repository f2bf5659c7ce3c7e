"""PyMC, nutpie and ArviZ, imported quietly, with every difference between the two stacks.

Python 3.11 has PyMC 5 and ArviZ 0.23, whose traces are ``InferenceData``. Later versions have
PyMC 6 and ArviZ 1, whose traces are xarray's ``DataTree``.
"""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["az", "nutpie", "pm", "pt", "pytensor"]


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the libraries' notices and logs. Whatever matters comes back as a diagnostic."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)


with quietly():
    import arviz as az
    import nutpie
    import pymc as pm
    import pytensor
    import pytensor.tensor as pt

_DATATREE = not az.__version__.startswith("0.")


@contextmanager
def interpreted() -> Iterator[None]:
    """Run graphs in Python unless told otherwise: quick to start, and in need of no C compiler."""
    with quietly(), pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
        yield


def make_trace(
    groups: Mapping[str, Mapping[str, ArrayLike]], dims: Mapping[str, list[str]] | None = None
) -> Any:
    """Build the installed ArviZ's kind of trace from arrays, by group and then by variable."""
    with quietly():
        if _DATATREE:
            return az.from_dict(dict(groups), dims=dims)
        return az.from_dict(**groups, dims=dims)


def write_netcdf(trace: Any, path: Path) -> None:
    """Write a trace as NetCDF, which either ArviZ opens."""
    with quietly():
        trace.to_netcdf(str(path), engine="h5netcdf")


def pointwise_loo(
    log_likelihood: NDArray[np.float64], efficiency: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return PSIS-LOO's log score and Pareto k for each column of (chain, draw, observation)."""
    unused = {"unused": log_likelihood[..., 0]}
    trace = make_trace({"posterior": unused, "log_likelihood": {"y": log_likelihood}})
    with quietly():
        loo = az.loo(trace, pointwise=True, reff=efficiency)
    return np.asarray(loo.elpd_i if _DATATREE else loo.loo_i), np.asarray(loo.pareto_k)

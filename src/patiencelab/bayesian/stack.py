"""PyMC, nutpie and ArviZ, imported quietly, with every difference between the two stacks.

Python 3.11 has PyMC 5 and ArviZ 0.23, whose traces are ``InferenceData``. Later versions have
PyMC 6 and ArviZ 1, whose traces are xarray's ``DataTree``.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from patiencelab.bayesian.quiet import quietly

__all__ = ["az", "nutpie", "pm", "pt", "pytensor", "quietly"]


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


def plot_trace(draws: NDArray[np.float64], axes: Any) -> None:
    """Draw ArviZ's trace plot of a (chain, draw) array on Matplotlib axes."""
    trace = make_trace({"posterior": {"x": draws}})
    with quietly():
        if _DATATREE:
            az.plot_trace(trace, plot_collection=_on(axes, trace["posterior"], color=["chain"]))
        else:  # this one always draws a density too, which goes on a figure that is thrown away
            pair = np.array([[type(axes.figure)().add_subplot(), axes]])
            az.plot_trace(trace, axes=pair, compact=False, show=False)


def plot_rank(draws: NDArray[np.float64], axes: Any) -> str:
    """Draw ArviZ's rank plot, and return what its vertical axis shows."""
    trace = make_trace({"posterior": {"x": draws}})
    with quietly():
        if _DATATREE:
            collection = _on(axes, trace["posterior"], color=["chain"])
            bare = {"remove_axis": False}
            az.plot_rank(trace, method="envelope", plot_collection=collection, visuals=bare)
            return "Share of a chain's ranks, less even"
        az.plot_rank(trace, ax=axes, bins=20, show=False)
        return "Chain"


def plot_predictive(seen: NDArray[np.int64], replicated: NDArray[np.int64], axes: Any) -> None:
    """Draw ArviZ's predictive plot: the ECDF of the data over that of each row of replicates."""
    trace = make_trace(
        {"posterior_predictive": {"y": replicated[None]}, "observed_data": {"y": seen}},
        {"y": ["game"]},
    )
    with quietly():
        if _DATATREE:
            rows = trace["posterior_predictive"].to_dataset().stack(sample=("chain", "draw"))
            az.plot_ppc_dist(
                trace,
                kind="ecdf",
                num_samples=len(replicated),
                plot_collection=_on(axes, rows, overlay_ppc=["sample"]),
                visuals={"remove_axis": False},
            )
        else:
            az.plot_ppc(trace, kind="cumulative", mean=False, legend=False, ax=axes, show=False)


def _on(axes: Any, data: Any, **aesthetics: list[str]) -> Any:
    """Wrap existing axes as ArviZ 1 wants them, so that it opens no window of its own."""
    import xarray

    holders = {"figure": np.array(axes.figure, object), "plot": np.array(axes, object)}
    drawn = xarray.DataTree(xarray.Dataset(holders))
    dataset = data.to_dataset() if isinstance(data, xarray.DataTree) else data
    return az.PlotCollection(dataset, drawn, aes=aesthetics, backend="matplotlib")

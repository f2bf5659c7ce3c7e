"""Simulate card solitaires whose odds are known exactly, and grade every estimate.

The names in ``__all__`` are the public interface. Each is loaded when first used, so that asking
for an exact answer never imports Numba or PyMC. The submodules are internal.

>>> import patiencelab as lab
>>> lab.win_probability(lab.game("clock"))
Fraction(1, 13)
"""

from importlib import import_module as _import_module

from patiencelab.core.version import VERSION as __version__  # noqa: F401, N811

_HOMES = {
    "InputError": "core.errors",
    "LimitError": "core.errors",
    "coverage": "frequentist.coverage",
    "fit": "bayesian.fitting",
    "game": "files.lookup",
    "interval": "frequentist.intervals",
    "law": "exact.answers",
    "limit": "exact.limits",
    "rook_polynomial": "exact.matrix",
    "simulate": "simulation.runs",
    "win_probability": "exact.answers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Simulate card solitaires whose odds are known exactly, and grade every estimate.

The names in ``__all__``, which ``__init__.pyi`` lists, are the public interface; the submodules
are internal. Each name is loaded when first used, so an exact answer never waits for Numba or PyMC.

>>> import patiencelab as lab
>>> lab.win_probability(lab.game("clock"))
Fraction(1, 13)
"""

import lazy_loader as _lazy

from patiencelab.core.version import VERSION as _VERSION

__version__ = _VERSION
__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)

"""Keep PyMC, PyTensor and ArviZ off standard error, and answerable to Ctrl-C."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from patiencelab.bayesian.interrupts import interruptible


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the libraries' notices and logs. Whatever matters comes back as a diagnostic."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with interruptible(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)

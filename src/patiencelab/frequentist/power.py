"""The games that the central exact test needs to tell two chances apart.

Power is a sawtooth in n. The critical values never fall as n rises, which bounds the power over
any range of sizes. Ranges are halved until their bounds settle them, so no size goes unexamined.
"""

import math
from dataclasses import dataclass

import numpy as np

from patiencelab.core.errors import LimitError
from patiencelab.core.parsing import MAX_COUNT
from patiencelab.core.progress import track
from patiencelab.frequentist.arrays import Floats, blocks
from patiencelab.frequentist.binomial import Chance, at_least, at_most, deviance, upper_critical

MAX_VARIANCE = 10**8
"""The largest np(1 - p) at the textbook's size. The work grows as its square root."""


@dataclass(frozen=True)
class ExactTest:
    """A test of ``null``, at most 1/2, with error ``tail`` on each side, when ``other`` is true."""

    null: Chance
    other: Chance
    tail: float

    def power(self, games: int) -> float:
        """Return the chance of a rejection."""
        n = np.array([float(games)])
        return float(self._bounds(n, n)[0, 0])

    def sizes(self, power: float) -> tuple[int, int]:
        """Return the first size with enough power, and the size from which all have enough."""
        horizon = self._horizon(power)
        first, last_short = horizon, 0.0
        a, b = np.array([1.0]), np.array([horizon])
        with track("Searching the sizes", math.ceil(math.log2(horizon)) + 1) as advance:
            while a.size:
                least, most = np.hstack([self._bounds(a[i], b[i]) for i in blocks(a.size)])
                first = min(first, a[least >= power].min(initial=horizon))
                last_short = max(last_short, b[most < power].max(initial=0))
                split = (least < power) & (most >= power) & ((a < first) | (b > last_short))
                middle = np.floor((a[split] + b[split]) / 2)
                a, b = np.append(a[split], middle + 1), np.append(middle, b[split])
                advance(1)
        return int(first), int(last_short) + 1

    def _bounds(self, a: Floats, b: Floats) -> Floats:
        """Return the least and the most that the power can be, over the sizes from a to b."""
        n, where = np.unique([a, b], return_inverse=True)
        many = upper_critical(self.tail, n, self.null)[where]
        few = (n - upper_critical(self.tail, n, self.null.flipped))[where]
        ends = np.array([a, b])
        return at_least(many[::-1], ends, self.other) + at_most(few, ends[::-1], self.other)

    def _horizon(self, power: float) -> float:
        """Return a size from which Chernoff's bound guarantees the power."""
        angle = sum(math.atan2(math.sqrt(p), math.sqrt(q)) for p, q in (self.null, self.other)) / 2
        between = math.sin(angle) ** 2, math.cos(angle) ** 2
        rates = np.array([deviance(*between, chance) for chance in (self.null, self.other)])
        needed = -np.log([self.tail, 1 - power])
        if (needed > rates * 10 * MAX_COUNT).any():
            raise LimitError(
                f"Telling these chances apart takes around {MAX_COUNT:,} games or more, which is "
                "the limit. Choose values that lie further apart."
            )
        return float(np.floor((needed / rates).max()) + 1)

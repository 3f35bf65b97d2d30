"""Names for the kinds of array that pass between modules, and a way to thin them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Weights = dict[str, NDArray[Any]]


def evenly(items: Ints, most: int) -> Ints:
    """At most that many of the items, evenly spaced."""
    count = min(most, len(items))
    return items[((np.arange(count) + 0.5) * len(items) / count).astype(int)]

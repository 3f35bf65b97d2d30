"""Standard scores, for states and rewards."""

from typing import NamedTuple

import numpy as np

from lookahead.arrays import Floats

ROWS_TO_FIT = 100_000


class Scaler(NamedTuple):
    mean: Floats
    spread: Floats

    @staticmethod
    def fit(values: Floats, floor: float) -> Scaler:
        """`floor` is added to each standard deviation, since a column may be constant."""
        spaced = values[:: 1 + len(values) // ROWS_TO_FIT].astype(np.float64)
        mean, spread = spaced.mean(axis=0), spaced.std(axis=0) + floor
        return Scaler(np.asarray(mean, np.float32), np.asarray(spread, np.float32))

    def __call__(self, values: Floats) -> Floats:
        scores = values - self.mean
        scores /= self.spread
        return scores

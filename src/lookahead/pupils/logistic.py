"""A logistic pupil model that keeps evidence apart from learning.

Evidence has mean zero under the model, so no policy can farm it. Learning is a rate, times a bump
in the exercise's difficulty, times a gate on other skills, times the room left to grow.
"""

from types import ModuleType
from typing import ClassVar

import numpy as np

from lookahead.arrays import Floats
from lookahead.pupils import logistic_kernels as k
from lookahead.pupils.readable import ReadableModel


class Logistic(ReadableModel):
    family = "logistic"
    kernels: ClassVar[ModuleType] = k

    @property
    def ease(self) -> Floats:
        return self.arrays.ease

    @property
    def needs(self) -> Floats:
        return 1 - np.exp(-self.arrays.links[k.NEEDS])

    @property
    def teaches(self) -> Floats:
        taught = self.arrays.links[k.TEACHES]
        return taught / (taught + self.arrays.by_skill[k.RATE, : taught.shape[1]] + 0.01)

    def lens(self, mixes: Floats) -> Floats:
        lens = np.zeros((3 * self.size + 3, mixes.shape[1] + 3))
        lens[: 2 * self.size, :-3] = np.vstack([mixes, mixes])  # Learnt, and evidence.
        lens[: self.size, -3], lens[k.TALENT, -2], lens[k.FORM, -1] = mixes[:, -1], 1, 1
        return lens

    def start(self, pupils: int) -> Floats:
        return np.zeros((pupils, 3 * self.size + 3), dtype=np.float32)

"""A logistic pupil model that keeps evidence apart from learning.

Evidence has mean zero under the model, so no policy can farm it. Learning is a rate, times a bump
in the exercise's difficulty, times a gate for each prerequisite, times the room left to grow.
"""

from types import ModuleType
from typing import ClassVar

import numpy as np

from lookahead.arrays import Floats
from lookahead.pupils import logistic_kernels as k
from lookahead.pupils.logistic_slopes import add_slopes
from lookahead.pupils.readable import ReadableModel

WEAK_AND_STRONG = -0.5, 2.5  # A weak newcomer's ability, and that after a session's practice.


class Logistic(ReadableModel):
    family = "logistic"
    kernels: ClassVar[ModuleType] = k
    add_slopes = add_slopes

    @property
    def ease(self) -> Floats:
        return self.arrays.ease

    @property
    def needs(self) -> Floats:
        """The share of learning that a pupil weak in the other skill loses beside a strong one."""
        needs, opens_at = self.arrays.links[[k.NEEDS, k.OPENS_AT]]
        past = np.subtract.outer(WEAK_AND_STRONG, opens_at) / self.arrays.shared[k.GATE_WIDTH]
        weak, strong = 1 - needs * (1 - k.ogive.py_func(past.astype(np.float32))[0])
        return 1 - weak / strong

    @property
    def teaches(self) -> Floats:
        taught = self.arrays.links[k.TEACHES]
        return taught / (taught + self.arrays.by_skill[k.RATE, : taught.shape[1]] + 0.01)

    def lens(self, mixes: Floats) -> Floats:
        lens = np.pad(np.kron(np.eye(3)[[0, 0, 1, 2]], mixes), (0, 3))  # Ability, lean, settled.
        lens[k.TALENT, : mixes.shape[1]], lens[-3:, -3:] = 1, np.eye(3)
        return lens

    def start(self, pupils: int) -> Floats:
        return np.zeros((pupils, 4 * self.size + 3), dtype=np.float32)

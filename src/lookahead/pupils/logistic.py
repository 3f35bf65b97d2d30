"""A logistic pupil model that keeps evidence apart from learning.

Evidence has mean zero under the model, so no policy can farm it. Learning is a rate, times a bump
in the exercise's difficulty, times a gate on other skills, times the room left to grow.
"""

from types import ModuleType
from typing import ClassVar

import numpy as np

from lookahead.arrays import Floats
from lookahead.pupils import logistic_kernels as k
from lookahead.pupils.ease import sigmoid
from lookahead.pupils.readable import ReadableModel

WEAK_AND_STRONG = 0, 2.5  # A newcomer's ability, and that after a session's practice.


class Logistic(ReadableModel):
    family = "logistic"
    kernels: ClassVar[ModuleType] = k

    @property
    def ease(self) -> Floats:
        return self.arrays.ease

    @property
    def needs(self) -> Floats:
        """The share of learning that a pupil weak in the other skill loses beside a strong one."""
        floor, gate = self.arrays.shared[k.GATE_FLOOR], self.arrays.by_skill[k.GATE, :, None]
        weak, strong = (
            floor + (1 - floor) * sigmoid(gate + ability * self.arrays.links[k.NEEDS])
            for ability in WEAK_AND_STRONG
        )
        return 1 - (weak + 1e-6) / (strong + 1e-6)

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

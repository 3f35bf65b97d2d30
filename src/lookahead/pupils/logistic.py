"""A logistic pupil model that keeps evidence apart from learning.

Evidence has mean zero under the model, so no policy can farm it. Learning is a rate, times a bump
in the exercise's difficulty, times a gate on other skills, times the room left to grow.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils import logistic_kernels as kernels
from lookahead.pupils.logistic_kernels import Arrays, Skills
from lookahead.pupils.protocol import NO_ROWS, Replay


@dataclass(frozen=True)
class Logistic:
    arrays: Arrays
    skills: Skills

    @property
    def size(self) -> int:
        """The number of skills, "no skill" included."""
        return self.arrays.by_skill.shape[1]

    def start(self, pupils: int) -> Floats:
        return np.zeros((pupils, 3 * self.size + 3), dtype=np.float32)

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        out = np.empty((len(states), exercises.shape[-1]), dtype=np.float32)
        rows = np.atleast_2d(exercises).astype(np.int32, order="C")
        kernels.chances(self.arrays, self.skills, states, rows, out)
        return out

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        after = np.empty_like(states)
        answers = exercise.astype(np.int32), correct.astype(np.uint8)
        kernels.update(self.arrays, self.skills, states, *answers, after)
        return after

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        replay = Replay(np.empty(len(log), dtype=np.float32), self.start(len(rows)))
        kernels.replay(self.arrays, self.skills, log.columns, np.append(rows, -1), *replay)
        return replay

    def save(self, folder: Path) -> None:
        storage.save(folder / "logistic", self.arrays._asdict() | self.skills._asdict(), {})

    @staticmethod
    def load(folder: Path) -> "Logistic":
        weights = storage.load(folder / "logistic")[0]
        skills = Skills(weights.pop("starts"), weights.pop("ids"))
        return Logistic(Arrays(**weights), skills)

"""What the logistic model and BKT share: states that are read by skill, and compiled equations."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils.ease import Skills
from lookahead.pupils.protocol import NO_ROWS, Replay


@dataclass(frozen=True)
class ReadableModel(ABC):
    """A pupil model that says what teaches what, so that a planner can be trained inside it."""

    family: ClassVar[str]
    kernels: ClassVar[ModuleType]
    add_slopes: ClassVar[Callable[..., None]]

    arrays: Any  # The kernels' own `Arrays`.
    skills: Skills

    @property
    def size(self) -> int:
        """The number of skills, "no skill" included."""
        return self.arrays.by_skill.shape[1]

    @property
    @abstractmethod
    def ease(self) -> Floats:
        """Each exercise's logit for a middling pupil."""

    @property
    @abstractmethod
    def needs(self) -> Floats:
        """(skills, linked skills): how much learning the one waits on the other, from 0 to 1."""

    @property
    @abstractmethod
    def teaches(self) -> Floats:
        """(skills, linked skills): what practising the one adds to the other, from 0 to 1."""

    @abstractmethod
    def lens(self, mixes: Floats) -> Floats:
        """A linear map from states to the grasp of each mix of skills, and to general traits.

        mixes: (skills, m). Returns (state width, m and a few more).
        """

    @abstractmethod
    def start(self, pupils: int) -> Floats: ...

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        out = np.empty((len(states), exercises.shape[-1]), dtype=np.float32)
        rows = np.atleast_2d(exercises).astype(np.int32, order="C")
        self.kernels.chances(self.arrays, self.skills, states, rows, out)
        return out

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        after = np.empty_like(states)
        answers = exercise.astype(np.int32), correct.astype(np.uint8)
        self.kernels.update(self.arrays, self.skills, states, *answers, after)
        return after

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        replay = Replay(np.empty(len(log), dtype=np.float32), self.start(len(rows)))
        self.kernels.replay(self.arrays, self.skills, log.columns, np.append(rows, -1), *replay)
        return replay

    def log_likelihood_slopes(self, log: Log, pupils: Ints) -> Any:
        slopes = self.kernels.Arrays(*map(np.zeros_like, self.arrays))
        type(self).add_slopes(self.arrays, self.skills, log.columns, pupils, slopes)
        return slopes

    def save(self, folder: Path) -> None:
        storage.save(folder / self.family, self.arrays._asdict() | self.skills._asdict(), {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        weights = storage.load(folder / cls.family)[0]
        skills = Skills(weights.pop("starts"), weights.pop("ids"))
        return cls(cls.kernels.Arrays(**weights), skills)

"""The answer table as arrays, without pupil ids: what every model reads."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lookahead import storage
from lookahead.arrays import Bools, Floats, Ints, Weights

NO_SKILL = -1


class Part(IntEnum):
    """Policies learn from the first part alone, and judges from the other two."""

    TEACH = 0
    JUDGE = 1
    TEST = 2


@dataclass(frozen=True)
class Catalogue:
    """Exercises and skills, each numbered by its place in a list. Much-answered skills lead."""

    exercises: list[str]
    skills: list[str]
    skills_of: Ints  # (exercises, most skills of one exercise), padded with NO_SKILL.

    def exercises_of(self, skill: int) -> Ints:
        return np.flatnonzero((self.skills_of == skill).any(axis=1))


@dataclass(frozen=True)
class Log:
    """Answers, sorted by pupil and then by order. Pupil p has the rows bounds[p]:bounds[p + 1]."""

    catalogue: Catalogue
    bounds: Ints  # (pupils + 1,)
    part: Ints  # (pupils,)
    exercise: Ints  # (answers,), like all that follow.
    correct: Ints
    gap: Floats  # Seconds since the pupil's previous answer; 0 where the log has no times.
    adaptive: Bools
    opens_session: Bools

    def __len__(self) -> int:
        return len(self.exercise)

    @property
    def pupils(self) -> int:
        return len(self.bounds) - 1

    @property
    def columns(self) -> tuple[Ints, Ints, Ints, Floats]:
        """What compiled replays read."""
        return self.bounds, self.exercise, self.correct, self.gap

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def pupil(self) -> Ints:
        """Whose answer each row is."""
        return np.repeat(np.arange(self.pupils, dtype=np.int32), self.lengths)

    @cached_property
    def position(self) -> Ints:
        """How many answers the pupil gave before each row."""
        return np.arange(len(self), dtype=np.int32) - self.bounds[:-1].astype(np.int32)[self.pupil]

    @property
    def previous_exercise(self) -> Ints:
        """What the pupil had before each row, or -1 at their first."""
        return np.where(self.position > 0, np.roll(self.exercise, 1), -1)

    def of_pupils(self, pupils: Ints) -> Log:
        """The log of these pupils, in this order. A pupil named twice appears twice."""
        lengths = self.lengths[pupils]
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        rows = np.arange(bounds[-1]) + np.repeat(self.bounds[pupils] - bounds[:-1], lengths)
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _PER_ANSWER}
        return replace(self, bounds=bounds, part=self.part[pupils], **columns)

    def of_parts(self, *parts: Part) -> Log:
        return self.of_pupils(np.flatnonzero(np.isin(self.part, parts)))

    def sample(self, most_answers: int, rng: np.random.Generator) -> Log:
        """Whole pupils, drawn at random until they have given `most_answers`."""
        if len(self) <= most_answers:
            return self
        order = rng.permutation(self.pupils)
        enough = np.searchsorted(np.cumsum(self.lengths[order]), most_answers) + 1
        return self.of_pupils(np.sort(order[:enough]))

    def save(self, folder: Path) -> None:
        arrays: Weights = {name: getattr(self, name) for name in ("bounds", "part", *_PER_ANSWER)}
        names = {"exercises": self.catalogue.exercises, "skills": self.catalogue.skills}
        storage.save(folder / "log", arrays | {"skills_of": self.catalogue.skills_of}, names)

    @staticmethod
    def load(folder: Path) -> Log:
        arrays, names = storage.load(folder / "log")
        return Log(Catalogue(skills_of=arrays.pop("skills_of"), **names), **arrays)


_PER_ANSWER = ("exercise", "correct", "gap", "adaptive", "opens_session")

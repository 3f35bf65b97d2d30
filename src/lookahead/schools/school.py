"""What every school has: a syllabus, and true pupils who follow the pupil-model protocol."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints

TOPICS = (
    *("Counting", "Place value", "Adding", "Subtracting", "Times tables", "Dividing", "Fractions"),
)


@dataclass(frozen=True)
class Syllabus:
    """Exercises, sorted by skill and then by difficulty. The last skill is the target."""

    skill: Ints
    difficulty: Floats

    @property
    def skills(self) -> int:
        return int(self.skill[-1]) + 1

    @property
    def target(self) -> int:
        return self.skills - 1

    @cached_property
    def target_exercises(self) -> Ints:
        return np.flatnonzero(self.skill == self.target)

    @cached_property
    def exercise_names(self) -> list[str]:
        return [f"e{number:06}" for number in range(len(self.skill))]

    @cached_property
    def skill_names(self) -> list[str]:
        extra = [f"Topic {number + 1}" for number in range(self.skills - len(TOPICS))]
        return [*extra, *TOPICS][-self.skills :]

    def nearest(self, skill: Ints, difficulty: Floats) -> Ints:
        """For each pupil, the exercise of that skill whose difficulty is next to that one."""
        first, end = np.searchsorted(self.skill, [skill, skill + 1])
        return np.searchsorted(self._order, 1000 * skill + difficulty).clip(first, end - 1)

    @cached_property
    def _order(self) -> Floats:
        return 1000 * self.skill + self.difficulty


def draw_syllabus(skills: int, exercises: int, rng: np.random.Generator) -> Syllabus:
    sizes = np.full(skills, max(2, exercises // skills - 1))
    sizes[-1] = max(exercises - sizes[:-1].sum(), sizes[0] + 1)
    spread = rng.uniform(1.1, 1.5)
    difficulty = np.concatenate([np.sort(rng.normal(0, spread, size)) for size in sizes])
    return Syllabus(np.repeat(np.arange(skills), sizes), difficulty)


class School(Protocol):
    """A pupil model whose states are the truth, and so are drawn, not inferred."""

    @property
    def syllabus(self) -> Syllabus: ...

    def enrol(self, pupils: int, rng: np.random.Generator) -> Floats:
        """The true states of new pupils."""

    def chances(self, states: Floats, exercises: Ints) -> Floats: ...

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats: ...

    def rest(self, states: Floats) -> Floats:
        """The states after the night between two sessions."""

    def oracle(self, guesses: Floats, mask: Mask, steps_left: int) -> Ints:
        """What a tutor would serve who knew these rules, (pupils,).

        guesses: (pupils, n, width), equally likely states of each pupil. The truth is one guess.
        """

    def first_guesses(self, rng: np.random.Generator) -> Floats:
        """States that together stand for a pupil who has not answered yet, (n, width)."""

    def revised(self, guesses: Floats, likelihood: Floats, rng: np.random.Generator) -> Floats:
        """The guesses in the light of an answer, to which each gave this chance, (pupils, n)."""

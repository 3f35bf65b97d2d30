"""Pupils as a teacher would describe them: by their chance in each of a few skills."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.support import Support
from lookahead.arrays import Floats, Ints, evenly
from lookahead.pupils.protocol import mean_chance
from lookahead.pupils.readable import ReadableModel

MOST_SKILLS = 4
MOST_EXERCISES, YARDSTICKS = 100, 12  # Of each skill: to serve, and to stand for it.


@dataclass(frozen=True)
class SkillView:
    model: ReadableModel
    skills: Ints  # The target is first.
    place: Ints  # (exercises,): the place of each one's skill in `skills`, or -1.
    exercises: list[Ints]  # Of each skill, from hard to easy.

    def chances(self, states: Floats) -> Floats:
        """(pupils, skills)"""
        return np.column_stack(
            [mean_chance(self.model, states, evenly(own, YARDSTICKS)) for own in self.exercises]
        )


def view_of(model: ReadableModel, support: Support) -> SkillView:
    by_ease = support.exercises[np.argsort(model.ease[support.exercises])]
    places = np.unique(support.main_skill[by_ease])[:MOST_SKILLS]
    is_of = support.main_skill[:, None] == places
    exercises = [evenly(by_ease[own], MOST_EXERCISES) for own in is_of[by_ease].T]
    place = np.where(is_of.any(axis=1), is_of.argmax(axis=1), -1)
    return SkillView(model, support.skills[places], place, exercises)

"""Which skills bear on the target, and which exercises and situations the log says enough about."""

from dataclasses import dataclass

import numpy as np

from lookahead.arrays import Bools, Floats, Ints
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.ease import skill_mix
from lookahead.pupils.protocol import CHANCE_BINS, chance_bins
from lookahead.pupils.readable import ReadableModel

MOST_SKILLS = 10
LEAST_BEARING = 0.02
LEAST_IN_SITUATION = 20
ALWAYS_SUPPORTED = 40  # Of the target's exercises, so that a session never runs dry.


@dataclass(frozen=True)
class Support:
    skills: Ints  # Those that bear on the target; the target is first.
    bearing: Floats  # (skills,): how much, from 0 to 1.
    target_mix: Floats  # (all skills,): each one's share of the target's exercises.
    main_skill: Ints  # (exercises,): the first place in `skills` that each has, or -1.
    answers: Ints  # (exercises,)
    exercises: Ints  # Those of these skills that have enough answers.
    situations: Bools  # (skills, bins of chance): whether the tutor often served such.

    def has_seen(self, exercise: Ints, chance: Floats) -> Bools:
        return self.situations[self.main_skill[exercise], chance_bins(chance)]


def find_support(log: Log, model: ReadableModel, target: Target, least_answers: int) -> Support:
    mix = skill_mix(log.catalogue)
    target_mix = np.asarray(mix[target.exercises].mean(axis=0))
    bearing = _bearing(model, target_mix / target_mix.max())[:-1]
    bearing[target.skill] = 1
    skills = np.lexsort([-bearing, np.arange(len(bearing)) != target.skill])[:MOST_SKILLS]
    skills = skills[bearing[skills] >= LEAST_BEARING]
    has = mix[:, skills].toarray() > 0
    main_skill = np.where(has.any(axis=1), has.argmax(axis=1), -1)

    answers = np.bincount(log.exercise, minlength=len(has))
    enough = (answers >= least_answers) & (main_skill >= 0)
    enough[target.exercises[np.argsort(-answers[target.exercises])[:ALWAYS_SUPPORTED]]] = True
    counts = np.zeros((len(skills) + 1, CHANCE_BINS))
    np.add.at(counts, (main_skill[log.exercise], chance_bins(model.replay(log).chances)), 1)
    situations = counts[:-1] >= LEAST_IN_SITUATION
    return Support(
        skills, bearing[skills], target_mix, main_skill, answers, np.flatnonzero(enough), situations
    )


def _bearing(model: ReadableModel, direct: Floats) -> Floats:
    """Follow the strongest chain of prerequisites and transfer from each skill to the target."""
    needs, teaches = model.needs, model.teaches
    bearing, linked = direct.copy(), slice(needs.shape[1])
    for _ in range(MOST_SKILLS):
        bearing[linked] = np.maximum(bearing[linked], (bearing[:, None] * needs).max(axis=0))
        bearing = np.maximum(bearing, (teaches * bearing[linked]).max(axis=1))
    return bearing

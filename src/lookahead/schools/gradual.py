"""Schools in which abilities grow a little with every exercise."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints
from lookahead.schools.school import Syllabus

CEILING = 5.0
GUESSES = 64
UNREADY = 0.08  # The share of a lesson that reaches a pupil who lacks the prerequisite.


@dataclass(frozen=True)
class GradualSchool:
    """A state is one ability for each skill, then the pupil's speed of learning.

    Its shapes (a normal-like ogive, a tent, a ramp) are on purpose not those of any pupil model.
    """

    syllabus: Syllabus
    sharpness: Floats  # (exercises,)
    guess: float
    first_ability: Floats  # (skills,)
    rate: Floats  # (skills,): growth from the best exercise, for a ready pupil.
    best_lead: float  # Ability less difficulty at which an exercise teaches most.
    reach: float  # How far from that it still teaches.
    ready_at: float | None  # The ability in the skill before the target at which the target opens.
    growth: float  # What every skill gains with every answer, whatever was served.
    kept_overnight: float

    def enrol(self, pupils: int, rng: np.random.Generator) -> Floats:
        talent = rng.normal(0, 0.6, (pupils, 1))
        ability = self.first_ability + talent + rng.normal(0, 0.55, (pupils, len(self.rate)))
        return np.column_stack([ability, rng.lognormal(0, 0.2, pupils)]).astype(np.float32)

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        lead = self._lead(states, exercises) * self.sharpness[exercises]
        ogive = 0.5 + 0.5 * np.tanh(0.48 * lead + 0.008 * lead**3)
        return (self.guess + (0.97 - self.guess) * ogive).astype(np.float32)

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        fit = self._fit(self._lead(states, exercise[:, None])[:, 0])
        return self._taught(states, self.syllabus.skill[exercise], fit)

    def rest(self, states: Floats) -> Floats:
        rested = states.copy()
        rested[:, :-1] += (1 - self.kept_overnight) * (self.first_ability - states[:, :-1])
        return rested

    def oracle(self, guesses: Floats, mask: Mask, steps_left: int) -> Ints:
        """Try every number of steps on the prerequisite before the target, and begin the best."""
        states = guesses.mean(axis=1)
        target, plans = self.syllabus.target, steps_left if self.ready_at is not None else 1
        futures = np.repeat(states, plans, axis=0)
        steps_before = np.tile(np.arange(plans), len(states))
        for step in range(steps_left):
            futures = self._taught(futures, np.where(step < steps_before, target - 1, target), 0.9)
        skill = target - (futures[:, target].reshape(-1, plans).argmax(axis=1) > 0)
        misfit = np.abs(self._lead(states, mask.exercises) - self.best_lead)
        elsewhere = self.syllabus.skill[mask.exercises] != skill[:, None]
        return mask.best(-misfit - 100 * elsewhere, 1)[:, 0]

    def first_guesses(self, rng: np.random.Generator) -> Floats:
        """A few, stretched to have the mean and covariance of many."""
        many = self.enrol(20_000, rng)
        few = many[:GUESSES] - many[:GUESSES].mean(axis=0)
        ours, theirs = (np.linalg.cholesky(np.cov(one.T, bias=True)) for one in (few, many))
        return (many.mean(axis=0) + few @ np.linalg.solve(ours.T, theirs.T)).astype(np.float32)

    def revised(self, guesses: Floats, likelihood: Floats, rng: np.random.Generator) -> Floats:
        """An ensemble Kalman filter. Growth has no luck, so resampled twins would never part."""
        mean = likelihood.mean(axis=1, keepdims=True)
        apart, variance = likelihood - mean, mean * (1 - mean)
        gain = (apart / variance)[:, None] @ guesses / guesses.shape[1]
        narrowing = 1 + np.sqrt(1 - apart.var(axis=1, keepdims=True) / variance)
        return guesses + gain * (1 - mean - apart / narrowing)[..., None]

    def _lead(self, states: Floats, exercises: Ints) -> Floats:
        ability = np.take_along_axis(states, np.atleast_2d(self.syllabus.skill[exercises]), axis=1)
        return ability - self.syllabus.difficulty[exercises]

    def _fit(self, lead: Floats) -> Floats:
        return (1 - np.abs(lead - self.best_lead) / self.reach).clip(0.05)

    def _taught(self, states: Floats, skill: Ints, fit: Floats | float) -> Floats:
        pupils, target, speed = np.arange(len(states)), self.syllabus.target, states[:, -1]
        lesson = self.rate[skill] * fit * speed * (1 - states[pupils, skill] / CEILING)
        if self.ready_at is not None:
            ready = (0.5 + (states[:, target - 1] - self.ready_at) / 1.2).clip(UNREADY, 1)
            lesson *= np.where(skill == target, ready, 1)
        after = states.copy()
        after[pupils, skill] += lesson
        if self.growth:
            after[:, :-1] += self.growth * speed[:, None] * (1 - states[:, :-1] / CEILING)
        return after

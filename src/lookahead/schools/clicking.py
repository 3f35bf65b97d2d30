"""A school in which each skill clicks all at once, and can be forgotten."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from lookahead.agents.protocol import Mask
from lookahead.arrays import Bools, Floats, Ints
from lookahead.schools.school import Syllabus

TALENT, FATE = -2, -1
UNREADY = 0.05
GUESSES = 200
FATES = 2**24  # Whole numbers up to this are exact in a float32 state.


@dataclass(frozen=True)
class ClickingSchool:
    """A state is 0 or 1 for each skill, the pupil's talent, and the seed of their coming luck.

    The last `chain` skills each click only once the one before has.
    """

    syllabus: Syllabus
    chain: int
    known_at_first: float
    click: Floats  # (skills,): the chance of clicking on the best exercise, for a ready pupil.
    best_difficulty: float
    advantage: float  # Logits that knowing the skill adds, and that not knowing takes away.
    forget: float  # The chance of losing a skill with each answer on another.

    def enrol(self, pupils: int, rng: np.random.Generator) -> Floats:
        known = rng.random((pupils, self.syllabus.skills)) < self.known_at_first
        known[:, -self.chain :] = known[:, -self.chain :].cumprod(axis=1)
        traits = rng.normal(0, 0.4, pupils), rng.integers(FATES, size=pupils)
        return np.column_stack([known, *traits]).astype(np.float32)

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        known = np.take_along_axis(states, np.atleast_2d(self.syllabus.skill[exercises]), axis=1)
        logit = self.advantage * (2 * known - 1) + states[:, TALENT, None] + 0.4
        logit = logit - 0.7 * self.syllabus.difficulty[exercises]
        return (0.08 + 0.89 / (1 + np.exp(-logit))).astype(np.float32)

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        pupils, skill = np.arange(len(states)), self.syllabus.skill[exercise]
        after, luck = self._forgotten(states, self.forget)
        ready = (skill <= self.syllabus.skills - self.chain) | (states[pupils, skill - 1] > 0)
        clicks = luck[pupils, skill] < self._click_chance(exercise) * np.where(ready, 1, UNREADY)
        after[pupils, skill] = np.maximum(states[pupils, skill], clicks)
        return after

    def rest(self, states: Floats) -> Floats:
        return self._forgotten(states, 8 * self.forget)[0]

    def oracle(self, guesses: Floats, mask: Mask, steps_left: int) -> Ints:
        """Dynamic programming over which links of the chain are known."""
        worth = self._patterns[:, -1].astype(float)
        for _ in range(steps_left):
            by_link = self._moves @ worth
            worth = by_link.max(axis=0)
        pattern = guesses[..., TALENT - self.chain : TALENT] @ 2 ** np.arange(self.chain)[::-1]
        link = by_link[:, pattern.astype(int)].mean(axis=2).argmax(axis=0)
        skill = self.syllabus.skills - self.chain + link
        elsewhere = self.syllabus.skill[mask.exercises] != skill[:, None]
        return mask.best(self._click_chance(mask.exercises) - elsewhere, 1)[:, 0]

    def first_guesses(self, rng: np.random.Generator) -> Floats:
        return self.enrol(GUESSES, rng)

    def revised(self, guesses: Floats, likelihood: Floats, rng: np.random.Generator) -> Floats:
        """A particle filter, with systematic resampling. Each copy gets its own luck to come."""
        pupils, count, width = guesses.shape
        below = likelihood.cumsum(axis=1, dtype=float)
        edges = (count * (below / below[:, -1:]) + rng.random((pupils, 1))).astype(int)
        kept = guesses.reshape(-1, width).repeat(np.diff(edges, prepend=0).ravel(), axis=0)
        kept[:, FATE] = rng.integers(FATES, size=len(kept))
        return kept.reshape(guesses.shape)

    def _click_chance(self, exercise: Ints) -> Floats:
        misfit = self.syllabus.difficulty[exercise] - self.best_difficulty
        return self.click[self.syllabus.skill[exercise]] / (1 + (misfit / 1.5) ** 2)

    def _forgotten(self, states: Floats, chance: float) -> tuple[Floats, Floats]:
        """Also returns this step's luck, which depends on the pupil and not on the policy."""
        draws = states[:, FATE, None].astype(np.uint64) * np.uint64(2**20)
        draws = draws + np.arange(self.syllabus.skills, dtype=np.uint64)
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0x9E3779B97F4A7C15):
            draws = (draws ^ draws >> np.uint64(29)) * np.uint64(multiplier)
        luck, after = draws / 2.0**64, states.copy()
        after[:, :TALENT] *= luck >= chance
        after[:, FATE] = (states[:, FATE] + 1) % FATES
        return after, luck

    @cached_property
    def _patterns(self) -> Bools:
        return np.array(list(product([False, True], repeat=self.chain)))

    @cached_property
    def _moves(self) -> Floats:
        """(link practised, pattern before, pattern after)."""
        known = self._patterns
        ready = np.column_stack([np.ones(len(known), dtype=bool), known[:, :-1]])
        clicks = 0.95 * self.click[-self.chain :] * np.where(ready, 1, UNREADY)
        practised = np.eye(self.chain, dtype=bool)[:, None]
        after = np.where(practised, np.where(known, 1, clicks), known * (1 - self.forget))
        return np.where(known, after[:, :, None], 1 - after[:, :, None]).prod(axis=-1)

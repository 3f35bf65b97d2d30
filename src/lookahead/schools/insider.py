"""A tutor who knows the school's rules but, like any real policy, sees only answers."""

from dataclasses import dataclass

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.schools.school import School
from lookahead.schools.tutor import SESSION, Term


@dataclass(frozen=True)
class Insider:
    """Keeps guesses at each pupil's true state, (pupils, n, width), for `School.oracle`."""

    school: School
    rng: np.random.Generator

    def after_term(self, term: Term) -> Floats:
        guesses = np.tile(self.school.first_guesses(self.rng), (len(term.lengths), 1, 1))
        for step in range(term.exercise.shape[1]):
            here = term.lengths > step
            own = guesses[here]
            if step and step % SESSION == 0:
                own = self.school.rest(own.reshape(-1, own.shape[2])).reshape(own.shape)
            guesses[here] = self.update(own, term.exercise[here, step], term.correct[here, step])
        return guesses

    def update(self, guesses: Floats, exercise: Ints, correct: Ints) -> Floats:
        pupils, count, width = guesses.shape
        exercise, correct = exercise.repeat(count), correct.repeat(count)
        chance = self.school.chances(guesses.reshape(-1, width), exercise[:, None])[:, 0]
        likelihood = np.where(correct, chance, 1 - chance).reshape(pupils, count)
        revised = self.school.revised(guesses, likelihood, self.rng).reshape(-1, width)
        return self.school.update(revised, exercise, correct).reshape(guesses.shape)

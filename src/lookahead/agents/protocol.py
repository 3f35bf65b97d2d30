"""What the simulator and `Policy.recommend` ask of a policy."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import PupilModel

NO_EXERCISE = -1


@dataclass(frozen=True)
class Mask:
    """What may be served: the listed exercises, less those that a pupil has had this session."""

    exercises: Ints  # (m,), sorted and distinct.
    served: Ints  # (pupils, steps so far), padded with NO_EXERCISE.

    def served_cells(self) -> tuple[Ints, Ints]:
        """The (pupil, place in `exercises`) pairs that are used up."""
        places = np.searchsorted(self.exercises, self.served).clip(max=len(self.exercises) - 1)
        listed = self.exercises[places] == self.served
        return np.nonzero(listed)[0], places[listed]

    def best(self, scores: Floats, top: int) -> Ints:
        """The free exercises with the highest scores, best first. Overwrites `scores`.

        scores: (pupils, m). Returns (pupils, top), with NO_EXERCISE where too few are free.
        """
        scores[self.served_cells()] = -np.inf
        pupils = np.arange(len(scores))
        chosen = np.full((len(scores), top), NO_EXERCISE)
        for rank in range(min(top, len(self.exercises))):
            places = scores.argmax(axis=1)
            free = scores[pupils, places] > -np.inf
            chosen[free, rank] = self.exercises[places[free]]
            scores[pupils, places] = -np.inf
        return chosen


class Agent(Protocol):
    """A policy that sees pupils through the states of one pupil model."""

    @property
    def model(self) -> PupilModel: ...

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        """The next exercises, as `Mask.best` returns them. steps_left: (pupils,), 1 at the last."""

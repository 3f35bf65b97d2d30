"""What the rest of Lookahead asks of a pupil model."""

from typing import NamedTuple, Protocol

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log

NO_ROWS = np.zeros(0, dtype=np.int64)
CELLS_AT_ONCE = 4_000_000
CHANCE_BINS = 10


class Replay(NamedTuple):
    chances: Floats  # (answers,): the chance of each answer, from earlier answers alone.
    states: Floats  # (rows, width): the state just before each row that was asked for.


class PupilModel(Protocol):
    """States are float32 arrays of shape (pupils, width), and no method changes its arguments."""

    def start(self, pupils: int) -> Floats:
        """The states of pupils who have not answered yet."""

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        """Chances of a right answer, (pupils, m).

        exercises: (m,), the same for every pupil, or (pupils, m).
        """

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        """The states after one more answer each. exercise, correct: (pupils,)."""

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        """Follow every pupil through the log. `rows` are sorted and distinct."""


def chance_bins(chances: Floats) -> Ints:
    return np.minimum((chances * CHANCE_BINS).astype(int), CHANCE_BINS - 1)


def mean_chance(model: PupilModel, states: Floats, exercises: Ints) -> Floats:
    """Each pupil's mean chance over the exercises, (pupils,), in bounded memory."""
    blocks = np.array_split(states, 1 + len(states) * len(exercises) // CELLS_AT_ONCE)
    return np.concatenate([model.chances(block, exercises).mean(axis=1) for block in blocks])


def expected_gain(model: PupilModel, states: Floats, exercise: Ints, target: Ints) -> Floats:
    """The rise in mean chance over `target` from one exercise, over both answers, (pupils,)."""
    chance = model.chances(states, exercise[:, None])[:, 0]
    wrong, right = (
        mean_chance(model, model.update(states, exercise, np.full(len(states), answer)), target)
        for answer in (0, 1)
    )
    return chance * right + (1 - chance) * wrong - mean_chance(model, states, target)

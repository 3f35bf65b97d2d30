"""Behaviour cloning: a stand-in for the tutor who wrote the log."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.protocol import NO_EXERCISE, Mask
from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils.protocol import CHANCE_BINS, PupilModel, chance_bins

SUCCESSORS, STRANGERS = 16, 8
ROWS_TO_FIT = 5000


@dataclass(frozen=True)
class Clone:
    """Draws exercises that followed the last one in the log, and favours the tutor's chances.

    The first part copies the tutor's order and runs of skills, the second its adapting.
    """

    model: PupilModel
    successors: Ints  # Logged exercises, grouped by the exercise before them.
    starts: Ints  # Those that followed j are successors[starts[j]:starts[j + 1]].
    liking: Floats  # By bin of chance: the log of how much more often the tutor served it.
    rng: np.random.Generator

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        last = mask.served[:, -1] if mask.served.size else np.full(len(states), NO_EXERCISE)
        strangers = self.rng.choice(mask.exercises, (len(states), STRANGERS))
        drawn = np.hstack([self.draw(last), strangers])
        scores = self.liking[chance_bins(self.model.chances(states, drawn))]
        scores += self.rng.gumbel(size=drawn.shape)
        scores[:, SUCCESSORS:] -= 100  # Only for when every successor is used up.
        scores[~np.isin(drawn, mask.exercises, kind="table")] = -np.inf
        pupils, chosen = np.arange(len(states)), mask.served
        for _ in range(top):
            scores[(drawn[:, :, None] == chosen[:, None]).any(axis=2)] = -np.inf
            best = pupils, scores.argmax(axis=1)
            chosen = np.column_stack(
                [chosen, np.where(scores[best] > -np.inf, drawn[best], NO_EXERCISE)]
            )
        return chosen[:, -top:]

    def draw(self, last: Ints) -> Ints:
        first, end = self.starts[last], self.starts[last + 1]
        unknown = (last == NO_EXERCISE) | (first == end)
        first, end = np.where(unknown, 0, first), np.where(unknown, len(self.successors), end)
        return self.successors[self.rng.integers(first, end, (SUCCESSORS, len(last))).T]


def clone_tutor(log: Log, model: PupilModel, rng: np.random.Generator) -> Clone:
    last = log.previous_exercise
    order = np.argsort(last, kind="stable")
    starts = np.searchsorted(last[order], np.arange(len(log.catalogue.exercises) + 1))
    clone = Clone(model, log.exercise[order], starts, np.zeros(CHANCE_BINS), rng)

    rows = np.sort(rng.choice(len(log), min(len(log), ROWS_TO_FIT), replace=False))
    chances, states = model.replay(log, rows)
    served = np.bincount(chance_bins(chances[rows]), minlength=CHANCE_BINS) + 1
    offered = chance_bins(model.chances(states, clone.draw(last[rows])))
    for _ in range(10):  # Iterative scaling, until the clone serves each bin as often.
        odds = np.exp(clone.liking[offered])
        shares = odds / odds.sum(axis=1, keepdims=True)
        clone.liking[:] += np.log(
            served / (np.bincount(offered.ravel(), shares.ravel(), CHANCE_BINS) + 1)
        )
    return clone

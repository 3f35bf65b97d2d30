"""Datasets for offline learning: one set of transitions, seen through any horizon."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.experience.scaler import Scaler
from lookahead.experience.transitions import Transitions

REWARD_FLOOR = 1e-9  # Far below any reward: DASP itself is often under 1e-3.


@dataclass(frozen=True)
class Dataset:
    transitions: Transitions
    rewards: Floats  # (answers,)
    embedding: Floats  # (exercises, width): the action that each exercise stands for.
    horizon: int
    counts_down: bool = False
    """False is the thesis's way: every `horizon`th answer of a pupil is terminal, unannounced.

    If true, the state also shows the steps left. What an answer does to a pupil is the same
    however many are left, so every transition serves for every count.
    """

    @cached_property
    def reward_scaler(self) -> Scaler:
        return Scaler.fit(self.rewards, REWARD_FLOOR)

    @property
    def steps_left(self) -> Ints:
        """At each logged answer; 1 marks a terminal. The end of a pupil's log is only a cut."""
        return self.horizon - self.transitions.position.astype(np.int64) % self.horizon


def clock(steps_left: Any, horizon: int) -> Any:
    """Steps left (an array or a tensor) as an input to a network, about as wide as the others."""
    return steps_left * (4 / horizon) - 2

"""What every approximator learns from, and what it offers."""

from typing import NamedTuple, Protocol

import numpy as np

from lookahead.arrays import Bools, Floats, Ints


class Transitions(NamedTuple):
    """states, next_states: (transitions, features). The rest: (transitions,).

    A terminal has no future. A transition that a time limit cut short is not one.
    """

    states: Floats
    actions: Ints
    rewards: Floats
    next_states: Floats
    terminals: Bools

    def take(self, rows: Ints | slice) -> Transitions:
        return Transitions._make(column[rows] for column in self)

    def targets(self, next_values: Floats, discount: float) -> Floats:
        """One Bellman backup. next_values: (transitions, actions)."""
        # NumPy is slow to reduce a short last axis.
        best = np.ascontiguousarray(next_values.T).max(axis=0)
        targets = self.rewards + discount * np.where(self.terminals, 0, best)
        if not np.abs(targets).max() < DIVERGED:
            raise FloatingPointError("The Q-values have diverged.")
        return targets


DIVERGED = 1e15  # Beyond this, a reward of 1 is lost in rounding.


class Approximator(Protocol):
    """A Q-function that learns as it goes."""

    @property
    def ready(self) -> bool:
        """Whether it can predict yet."""

    def learn(self, step: Transitions) -> None:
        """Take in the one transition that has just happened."""

    def predict(self, states: Floats) -> Floats:
        """Every action's value, (states, actions). Predicting never changes what is learnt."""


class Uncertain(Approximator, Protocol):
    def deviations(self, states: Floats) -> Floats:
        """The standard deviation of each value, (states, actions)."""

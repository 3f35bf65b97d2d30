"""Policies that need no training."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.protocol import NO_EXERCISE, Agent, Mask
from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import PupilModel

USUAL_AIM = 0.8


@dataclass(frozen=True)
class NearestChance:
    """Serves the exercise whose chance is nearest to `aim`."""

    model: PupilModel
    aim: float

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        return mask.best(-np.abs(self.model.chances(states, mask.exercises) - self.aim), top)


@dataclass(frozen=True)
class TargetFirst:
    """Keeps an agent to the target skill's exercises for as long as any is free."""

    agent: Agent
    target: Ints

    @property
    def model(self) -> PupilModel:
        return self.agent.model

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        chosen = np.full((len(states), top), NO_EXERCISE)
        inside = np.isin(mask.exercises, self.target, kind="table")
        if inside.any():
            chosen = self.agent.choose(
                states, Mask(mask.exercises[inside], mask.served), steps_left, top
            )
        short = np.flatnonzero(chosen[:, -1] == NO_EXERCISE)
        if len(short) and not inside.all():
            rest = Mask(mask.exercises[~inside], mask.served[short])
            both = np.hstack(
                [chosen[short], self.agent.choose(states[short], rest, steps_left[short], top)]
            )
            real_first = np.argsort(both == NO_EXERCISE, axis=1, kind="stable")
            chosen[short] = np.take_along_axis(both, real_first[:, :top], axis=1)
        return chosen


def chance_rule(model: PupilModel, target: Ints, aim: float = USUAL_AIM) -> TargetFirst:
    """With the usual aim, this is "the 80% rule"."""
    return TargetFirst(NearestChance(model, aim), target)


@dataclass(frozen=True)
class AtRandom:
    """Serves any free exercise with equal probability."""

    model: PupilModel
    rng: np.random.Generator

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        # Scoring a random few is as fair as scoring them all, and enough of them are free.
        few = min(len(mask.exercises), mask.served.shape[1] + top + 200)
        shortlist = Mask(np.sort(self.rng.choice(mask.exercises, few, replace=False)), mask.served)
        return shortlist.best(self.rng.random((len(states), few), dtype=np.float32), top)


@dataclass(frozen=True)
class Interrupted:
    """Hands over to a stand-in, who shares the agent's model, while the steps left are these."""

    agent: Agent
    stand_in: Agent
    steps_left: Ints

    @property
    def model(self) -> PupilModel:
        return self.agent.model

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        """For pupils in lock-step."""
        agent = self.stand_in if steps_left[0] in self.steps_left else self.agent
        return agent.choose(states, mask, steps_left, top)

"""Sessions from the same logged moments and with the same luck, whoever tutors and judges."""

from dataclasses import dataclass, field

import numpy as np

from lookahead.agents.protocol import Agent
from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils.protocol import PupilModel, mean_chance
from lookahead.simulator.sessions import Sessions, run_sessions
from lookahead.simulator.starts import states_before


@dataclass(frozen=True)
class Arena:
    log: Log
    rows: Ints  # (starts,), in random order.
    luck: Floats  # (starts, session length)
    target: Ints  # The exercises whose mean chance is to rise.
    _states: dict[int, tuple[PupilModel, Floats]] = field(default_factory=dict)
    _priors: dict[int, Floats] = field(default_factory=dict)

    def part(self, starts: int, first: int = 0) -> Arena:
        own = slice(first, first + starts)
        return Arena(self.log, self.rows[own], self.luck[own], self.target)

    def states(self, model: PupilModel) -> Floats:
        if id(model) not in self._states:  # The model is kept, so that its id is not reused.
            rows, again = np.unique(self.rows, return_inverse=True)
            self._states[id(model)] = model, states_before(model, self.log, rows)[again]
        return self._states[id(model)][1]

    def prior(self, model: PupilModel) -> Floats:
        if id(model) not in self._priors:
            self._priors[id(model)] = mean_chance(model, self.states(model), self.target)
        return self._priors[id(model)]

    def play(self, agent: Agent, judge: PupilModel) -> tuple[Floats, Sessions]:
        """The rise in each pupil's mean chance, and the sessions behind it."""
        exercises = np.arange(len(self.log.catalogue.exercises))
        starts = self.states(agent.model), judge, self.states(judge)
        sessions = run_sessions(agent, *starts, exercises, self.luck)
        return mean_chance(judge, sessions.judge_states, self.target) - self.prior(judge), sessions


def open_arena(log: Log, target: Ints, starts: int, session_length: int) -> Arena:
    """Pupils take turns, each at a random moment of their history, so that all count alike."""
    rng = np.random.default_rng(0)
    pupils = np.resize(rng.permutation(log.pupils), starts)
    rows = rng.integers(log.bounds[pupils], log.bounds[pupils + 1])
    return Arena(log, rows, rng.random((starts, session_length)), target)

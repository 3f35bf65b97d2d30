"""The simulator as a Gymnasium environment: one pupil, and one session to an episode."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from lookahead.agents.rules import USUAL_AIM, NearestChance
from lookahead.arrays import Bools, Floats, Ints
from lookahead.errors import InputError
from lookahead.pupils.protocol import PupilModel, mean_chance
from lookahead.simulator.sessions import run_sessions

FURTHEST = 1e9  # States have no bounds of their own, and Gymnasium asks for finite ones.

# Draws one pupil, as the observer and as the judge see them: two arrays of shape (1, width).
Enrol = Callable[[np.random.Generator], tuple[Floats, Floats]]


class Tutoring(gymnasium.Env):
    """An action is an exercise's number, and the reward is the gain as the judge sees it.

    An observation is the observer's state, then the steps left. An exercise that this session
    has used up is masked; serving it anyway wastes the step.
    """

    def __init__(
        self,
        judge: PupilModel,
        observer: PupilModel,
        enrol: Enrol,
        exercises: list[str],
        target: Ints,
        session_length: int,
    ) -> None:
        if session_length < 1:
            raise InputError(f"session_length is {session_length}, but a session needs a step.")
        self.judge, self.observer, self.enrol = judge, observer, enrol
        self.exercises, self.target, self.session_length = exercises, target, session_length
        width = enrol(np.random.default_rng(0))[0].shape[1]
        self.observation_space = Box(-FURTHEST, FURTHEST, (width + 1,), np.float32)
        self.action_space = Discrete(len(exercises))
        self._free, self._steps_left = np.ones(len(exercises), dtype=bool), 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._seen, self._truth = self.enrol(self.np_random)
        self._free[:], self._steps_left = True, self.session_length
        self._level = self._target_chance()
        return self._observation(), self._info()

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if self._has_ended():
            raise gymnasium.error.ResetNeeded("No session is under way. Call reset().")
        if not self.action_space.contains(action):
            raise InputError(f"{action!r} is no exercise: they are 0 to {len(self._free) - 1}.")
        # Drawn at every step, so that under one seed all policies meet the same luck.
        luck, before, answer = self.np_random.random((1, 1)), self._level, {}
        if self._free[action]:
            # With one exercise on offer, any agent serves it.
            agent, offer = NearestChance(self.observer, USUAL_AIM), np.array([action])
            after = run_sessions(agent, self._seen, self.judge, self._truth, offer, luck)
            self._seen, self._truth = after.agent_states, after.judge_states
            self._level, answer = self._target_chance(), {"correct": after.correct.item()}
        self._free[action] = False
        self._steps_left -= 1
        gain = self._level - before
        return self._observation(), gain, self._has_ended(), False, self._info() | answer

    def action_masks(self) -> Bools:
        """Which exercises are free, under the name that sb3-contrib looks for."""
        return self._free.copy()

    def _has_ended(self) -> bool:
        return self._steps_left == 0 or not self._free.any()

    def _target_chance(self) -> float:
        return mean_chance(self.judge, self._truth, self.target).item()

    def _observation(self) -> Floats:
        return np.append(self._seen, self._steps_left).astype(np.float32)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._free.astype(np.int8), "target_chance": self._level}

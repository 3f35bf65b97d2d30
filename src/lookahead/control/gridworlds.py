"""Two gridworlds, as Gymnasium environments. Every step costs 1 until the goal is reached."""

from typing import Any

import gymnasium
import numpy as np

from lookahead.arrays import Floats

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # Up, right, down, left.

Cell = tuple[int, int]  # Row and column, from the top left.


class Gridworld(gymnasium.Env):
    """The observation is the cell, one-hot. Each column's wind lifts whoever leaves it."""

    def __init__(self, rows: int, wind: tuple[int, ...], start: Cell, goal: Cell) -> None:
        self._rows, self._wind, self._start, self._goal = rows, wind, start, goal
        self._cell = start
        self.observation_space = gymnasium.spaces.Box(0, 1, (rows * len(wind),), np.float64)
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._cell = self._start
        return self._observe(), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        (row, column), (down, right) = self._cell, MOVES[action]
        self._cell = (
            min(max(row + down - self._wind[column], 0), self._rows - 1),
            min(max(column + right, 0), len(self._wind) - 1),
        )
        return self._observe(), -1.0, self._cell == self._goal, False, {}

    def _observe(self) -> Floats:
        one_hot = np.zeros(self._rows * len(self._wind))
        one_hot[self._cell[0] * len(self._wind) + self._cell[1]] = 1
        return one_hot


gymnasium.register(
    "lookahead/SimpleGridworld-v0",
    f"{__name__}:Gridworld",
    max_episode_steps=50,
    kwargs={"rows": 5, "wind": (0,) * 5, "start": (3, 0), "goal": (1, 4)},
)
gymnasium.register(
    "lookahead/WindyGridworld-v0",
    f"{__name__}:Gridworld",
    max_episode_steps=500,
    kwargs={"rows": 7, "wind": (0, 0, 0, 1, 1, 1, 2, 2, 1, 0), "start": (3, 0), "goal": (3, 7)},
)

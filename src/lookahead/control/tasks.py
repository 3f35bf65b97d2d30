"""The four control tasks, as the study poses them."""

from dataclasses import dataclass
from typing import Literal

Environment = Literal["SimpleGridworld", "WindyGridworld", "CartPole", "LunarLander"]

FULL_SEEDS = 30  # Runs of each model in the thesis.


@dataclass(frozen=True)
class Task:
    gymnasium_id: str
    target: float  # The return that counts as solving it.
    full_steps: int  # The length of a run in the thesis.
    episode_cap: int | None = None  # Where it is not the one that Gymnasium has registered.
    deterministic: bool = False


_GRIDS = "lookahead.control.gridworlds:lookahead"  # Gymnasium imports the part before the colon.

TASKS: dict[Environment, Task] = {
    "SimpleGridworld": Task(f"{_GRIDS}/SimpleGridworld-v0", -6, 5_000, deterministic=True),
    "WindyGridworld": Task(f"{_GRIDS}/WindyGridworld-v0", -15, 20_000, deterministic=True),
    "CartPole": Task("CartPole-v1", 195, 20_000, episode_cap=200),
    "LunarLander": Task("LunarLander-v3", 100, 50_000, episode_cap=500),
}

"""Episodes of a task: those that an approximator learns from, and those that score it."""

from collections.abc import Iterator
from typing import Any, cast

import gymnasium
import numpy as np

from lookahead.approximators.protocol import Approximator, Transitions, Uncertain
from lookahead.approximators.settings import ModelSettings
from lookahead.arrays import Floats, Ints
from lookahead.control.tasks import Task
from lookahead.errors import InputError


def make_world(task: Task, random: np.random.Generator) -> Any:
    try:
        world = gymnasium.make(task.gymnasium_id, task.episode_cap, disable_env_checker=True)
    except gymnasium.error.DependencyNotInstalled:
        raise InputError(
            f"{task.gymnasium_id} needs Box2D. Install swig and a C++ compiler, then run "
            "`pip install box2d-py pygame-ce`. Or leave it out of approximators.environments."
        ) from None
    world.reset(seed=int(random.integers(2**32)))
    return world


def explore(
    model: Approximator,
    settings: ModelSettings,
    world: Any,
    steps: int,
    random: np.random.Generator,
) -> Iterator[tuple[int, float]]:
    """Learn for at least `steps`, yielding the steps so far and the return after each episode."""
    ucb = getattr(settings, "ucb", None)
    taken = 0
    while taken < steps:
        epsilon = 1 - settings.epsilon_drop * min(1, taken / (settings.epsilon_span * steps))
        state, total, over = np.array([world.reset()[0]], float), 0.0, False
        while not over:
            if not model.ready or (ucb is None and random.random() < epsilon):
                action = random.integers(world.action_space.n, size=1)
            else:
                bonus = ucb * cast(Uncertain, model).deviations(state) if ucb else 0
                action = (model.predict(state) + bonus).argmax(axis=1)
            seen, reward, terminal, cut, _ = world.step(int(action[0]))
            next_state = np.array([seen], float)
            model.learn(
                Transitions(
                    state, action, np.array([reward], float), next_state, np.array([terminal])
                )
            )
            state, total, over, taken = next_state, total + reward, terminal or cut, taken + 1
        yield taken, total


class Evaluator:
    """Scores greedy play in worlds of its own, so that scoring never disturbs learning."""

    def __init__(self, task: Task, episodes: int, random: np.random.Generator) -> None:
        self._worlds = [make_world(task, random) for _ in range(episodes)]
        self._deterministic, self._random = task.deterministic, random

    def mean_return(self, model: Approximator | None) -> float:
        """Without a model that can predict, actions are random."""
        if model is None or not model.ready:
            return self._side_by_side(None)
        return self._once(model) if self._deterministic else self._side_by_side(model)

    def _side_by_side(self, model: Approximator | None) -> float:
        """All episodes advance together, so one prediction serves a step of each."""
        playing, total = [(world, world.reset()[0]) for world in self._worlds], 0.0
        while playing:
            actions = self._choose(model, np.array([state for _, state in playing], float))
            stepping, playing = playing, []
            for (world, _), action in zip(stepping, actions.tolist(), strict=True):
                state, reward, terminal, cut, _ = world.step(action)
                total += reward
                if not (terminal or cut):
                    playing.append((world, state))
        return float(total) / len(self._worlds)

    def _choose(self, model: Approximator | None, states: Floats) -> Ints:
        if model is None:
            return self._random.integers(self._worlds[0].action_space.n, size=len(states))
        return model.predict(states).argmax(axis=1)

    def _once(self, model: Approximator) -> float:
        """Every episode would be the same, and one that goes in circles repeats its choices."""
        world, chosen = self._worlds[0], {}
        state, total, over = world.reset()[0], 0.0, False
        while not over:
            if (key := state.tobytes()) not in chosen:
                chosen[key] = self._choose(model, state[None])[0]
            state, reward, terminal, cut, _ = world.step(chosen[key])
            total, over = total + reward, terminal or cut
        return total

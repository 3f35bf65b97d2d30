"""KT states and DASP rewards for a log, beside a NumPy loop over its rows."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from benchmarks.harness import Case, Race
from benchmarks.thesis_world import world
from lookahead.arrays import Floats
from lookahead.experience.rewards import dasp
from lookahead.experience.transitions import replay_states, rows_before


def cases() -> list[Case]:
    return [Case("replay", _races, target=8)]


def _races() -> Iterator[Race]:
    kt, log = world(width=154, exercises=20_000, pupils=100)
    target = np.arange(5000)

    def ours() -> tuple[Floats, Floats]:
        states = replay_states(kt, log)
        return states, dasp(kt, log, states, target)

    def peer() -> tuple[Floats, Floats]:
        embedding, bias = kt.embedding[target], kt.bias[target]
        states, rewards = np.empty((len(log), 154), np.float32), np.empty(len(log))

        def asp(state: Floats) -> float:
            return (1 / (1 + np.exp(-(embedding @ state + bias)))).mean()

        for first, end in pairwise(log.bounds):
            state, before = kt.first_state, asp(kt.first_state)
            for row in range(first, end):
                states[row], action = state, kt.embedding[log.exercise[row]]
                chance = 1 / (1 + np.exp(-(state @ action + kt.bias[log.exercise[row]])))
                state = np.maximum(state + kt.step * (log.correct[row] - chance) * action, 0)
                after = asp(state)
                rewards[row], before = after - before, after
        return states, rewards

    def check(our: tuple[Floats, Floats], their: tuple[Floats, Floats]) -> None:
        np.testing.assert_allclose(our[0][rows_before(log)], their[0], atol=1e-5)
        np.testing.assert_allclose(our[1], their[1], atol=1e-6)

    yield Race(ours, peer, check)

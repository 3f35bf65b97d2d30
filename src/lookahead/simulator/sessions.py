"""Sessions between an agent and simulated pupils."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.protocol import NO_EXERCISE, Agent, Mask
from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import CELLS_AT_ONCE, PupilModel


@dataclass(frozen=True)
class Sessions:
    exercise: Ints  # (pupils, steps), NO_EXERCISE after a session has ended.
    correct: Ints  # (pupils, steps)
    agent_states: Floats  # At the end of each session.
    judge_states: Floats


def choose_in_blocks(
    agent: Agent, states: Floats, mask: Mask, steps_left: Ints, top: int = 1
) -> Ints:
    """`agent.choose`, for as many pupils at a time as keeps their scores small."""
    size = max(1, CELLS_AT_ONCE // len(mask.exercises))
    chosen = np.empty((len(states), top), dtype=np.int64)
    for first in range(0, len(states), size):
        block = slice(first, first + size)
        own_mask = Mask(mask.exercises, mask.served[block])
        chosen[block] = agent.choose(states[block], own_mask, steps_left[block], top)
    return chosen


def run_sessions(
    agent: Agent,
    agent_states: Floats,
    judge: PupilModel,
    judge_states: Floats,
    exercises: Ints,
    luck: Floats,
    lengths: Ints | None = None,
) -> Sessions:
    """The agent chooses, the judge gives the chance, and an answer is right if luck is below it.

    luck: (pupils, steps), uniform; give agents the same luck to compare them. A session ends
    after its length (by default, all the steps) or when its exercises are used up.
    """
    pupils, steps = luck.shape
    lengths = np.full(pupils, steps) if lengths is None else lengths
    served = np.full((pupils, steps), NO_EXERCISE)
    correct = np.zeros((pupils, steps), dtype=np.uint8)
    agent_states, judge_states = agent_states.copy(), judge_states.copy()
    for step in range(steps):
        active = np.flatnonzero(lengths > step)
        mask = Mask(exercises, served[active, :step])
        choice = choose_in_blocks(agent, agent_states[active], mask, lengths[active] - step)[:, 0]
        active, choice = active[choice != NO_EXERCISE], choice[choice != NO_EXERCISE]
        if len(active) == 0:
            break
        chance = judge.chances(judge_states[active], choice[:, None])[:, 0]
        answer = (luck[active, step] < chance).astype(np.uint8)
        served[active, step], correct[active, step] = choice, answer
        agent_states[active] = agent.model.update(agent_states[active], choice, answer)
        judge_states[active] = judge.update(judge_states[active], choice, answer)
    return Sessions(served, correct, agent_states, judge_states)

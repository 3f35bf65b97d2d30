"""What an answer is worth to an agent."""

from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints
from lookahead.experience.transitions import rows_before
from lookahead.logs.log import Log
from lookahead.pupils.kt import KT
from lookahead.pupils.protocol import PupilModel, expected_gain

TILE = 512
ROWS_AT_ONCE = 20_000


def asp(kt: KT, states: Floats, target: Ints) -> Floats:
    """The average solve probability: `mean_chance` under KT, arranged for millions of states.

    As σ(z) = ½ + ½ tanh(z / 2), all is one product and one tanh, on tiles that stay in the cache.
    """
    halves = np.column_stack([kt.embedding[target], kt.bias[target]]) / 2
    tiles = np.array_split(halves, 1 + len(halves) // TILE)
    total = np.zeros(len(states))
    for first in range(0, len(states), TILE):
        block = states[first : first + TILE]
        block = np.column_stack([block, np.ones_like(block[:, 0])])
        for tile in tiles:
            logits = tile @ block.T
            total[first : first + TILE] += np.ones_like(tile[:, 0]) @ np.tanh(logits, out=logits)
    return 0.5 + 0.5 * total / len(target)


def dasp(kt: KT, log: Log, states: Floats, target: Ints) -> Floats:
    """The change in ASP that each answer brought, (answers,). states: from `replay_states`."""
    return np.diff(asp(kt, states, target))[rows_before(log)]


def gains(model: PupilModel, log: Log, target: Ints) -> Floats:
    """What each logged exercise was expected to teach, whichever the answer, (answers,)."""
    blocks = []
    for pupils in np.split(np.arange(log.pupils), _block_starts(log)):
        block = log.of_pupils(pupils)
        states = model.replay(block, np.arange(len(block))).states
        blocks.append(expected_gain(model, states, block.exercise, target))
    return np.concatenate(blocks)


def save_rewards(folder: Path, rewards: Floats) -> None:
    storage.save(folder / "rewards", {"rewards": rewards.astype(np.float32)}, {})


def load_rewards(folder: Path) -> Floats:
    return storage.load(folder / "rewards")[0]["rewards"]


def _block_starts(log: Log) -> Ints:
    """A state may have a column for each of thousands of skills, so few are held at a time."""
    return np.flatnonzero(np.diff(log.bounds[:-1] // ROWS_AT_ONCE)) + 1

"""Choosing a policy, on the teaching pupils alone. The judges then report on the winner."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from lookahead.agents.protocol import Agent
from lookahead.agents.rules import chance_rule
from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import PupilModel
from lookahead.pupils.readable import ReadableModel
from lookahead.study.arena import Arena

AIMS = (0.8, 0.85, 0.9, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3)
TOO_SMALL_TO_DETECT = 0.002
ROUNDS = 10  # Where skills click, one round is too noisy to tell horizons apart.


@dataclass(frozen=True)
class Contender:
    name: str
    kind: str
    horizon: int
    agents: list[Agent]  # One for each seed.
    stems: list[Path]  # Where each is stored. A rule has none.


def best_aim(arena: Arena, model: PupilModel, target: Ints, world: list[ReadableModel]) -> float:
    first_round = next(_rounds(arena))
    gains = [_gains(first_round, chance_rule(model, target, aim), world).mean() for aim in AIMS]
    return AIMS[int(np.argmax(gains))]


def choose(
    arena: Arena, contenders: list[Contender], world: list[ReadableModel]
) -> tuple[Contender, int]:
    """The first contender that is not detectably worse than the best, and its best seed's place.

    So list them from simple to complex, and from short horizons to long. Those still in the running
    meet more of the arena's starts, until the answer is clear.
    """
    running = [(one, np.zeros((len(one.agents), 0))) for one in contenders]
    for starts in _rounds(arena):
        running = [
            (one, np.hstack([so_far, [_gains(starts, agent, world) for agent in one.agents]]))
            for one, so_far in running
        ]
        gains = np.array([by_seed.mean(axis=0) for _, by_seed in running])
        lags = gains - gains[:, None]  # (contenders, rivals, starts)
        lag, noise = lags.mean(axis=2), 2 * lags.std(axis=2) / np.sqrt(lags.shape[2])
        may_be_close, is_close, is_surely_close = (
            (lag + side * noise).max(axis=1) <= TOO_SMALL_TO_DETECT for side in (-1, 0, 1)
        )
        winner, by_seed = running[is_close.argmax()]
        if is_surely_close[may_be_close.argmax()]:
            break
        running = list(compress(running, may_be_close))
    return winner, int(by_seed.mean(axis=1).argmax())


def _rounds(arena: Arena) -> Iterator[Arena]:
    size = math.ceil(len(arena.rows) / ROUNDS)
    return (arena.part(size, first) for first in range(0, len(arena.rows), size))


def _gains(arena: Arena, agent: Agent, world: list[ReadableModel]) -> Floats:
    """Of each start, averaged over the fits."""
    return np.mean([arena.play(agent, fit)[0] for fit in world], axis=0)

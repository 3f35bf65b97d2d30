"""Choosing a policy, on the teaching pupils alone. The judges then report on the winner."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead.agents.protocol import Agent
from lookahead.agents.rules import chance_rule
from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import PupilModel
from lookahead.pupils.readable import ReadableModel
from lookahead.study.arena import Arena

AIMS = (0.8, 0.85, 0.9, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3)
TOO_SMALL_TO_DETECT = 0.002  # About two standard errors of a difference between horizons.


@dataclass(frozen=True)
class Contender:
    name: str
    kind: str
    horizon: int
    agents: list[Agent]  # One for each seed.
    stems: list[Path]  # Where each is stored. A rule has none.


def best_aim(arena: Arena, model: PupilModel, target: Ints, world: list[ReadableModel]) -> float:
    gains = [_gains(arena, chance_rule(model, target, aim), world).mean() for aim in AIMS]
    return AIMS[int(np.argmax(gains))]


def choose(
    arena: Arena, contenders: list[Contender], world: list[ReadableModel]
) -> tuple[Contender, int]:
    """The first contender that is not detectably worse than the best, and its best seed's place.

    So list them from simple to complex, and from short horizons to long.
    """
    by_seed = [[_gains(arena, agent, world).mean() for agent in one.agents] for one in contenders]
    gains = np.array([np.mean(seeds) for seeds in by_seed])
    first = int(np.argmax(gains >= gains.max() - TOO_SMALL_TO_DETECT))
    return contenders[first], int(np.argmax(by_seed[first]))


def _gains(arena: Arena, agent: Agent, world: list[ReadableModel]) -> Floats:
    return np.array([arena.play(agent, fit)[0] for fit in world])

"""A KT model and a log of the thesis's proportions, for timing."""

import numpy as np

from lookahead.agents.td3bc import TD3BC
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.device import pick_device
from lookahead.experience.horizons import Dataset
from lookahead.experience.rewards import dasp
from lookahead.experience.transitions import Transitions, replay_states
from lookahead.logs.log import Catalogue, Log
from lookahead.pupils.kt import KT

ANSWERS_EACH = 200
RATE, ALPHA = 3e-3, 1.7


def world(width: int, exercises: int, pupils: int) -> tuple[KT, Log]:
    """Embeddings lie between 0 and 0.7, as the thesis says of its own, and chances near 0.7."""
    rng, answers = np.random.default_rng(0), pupils * ANSWERS_EACH
    embedding = 0.7 * rng.random((exercises, width), dtype=np.float32) ** 3
    first_state = rng.uniform(0, 0.7, width).astype(np.float32)
    bias = rng.normal(0.8, 0.5, exercises).astype(np.float32) - embedding @ first_state
    log = Log(
        Catalogue(list(map(str, range(exercises))), ["0"], np.zeros((exercises, 1), np.int32)),
        bounds=np.arange(pupils + 1) * ANSWERS_EACH,
        part=np.zeros(pupils, np.uint8),
        exercise=rng.integers(exercises, size=answers, dtype=np.int32),
        correct=(rng.random(answers) < 0.7).astype(np.uint8),
        gap=np.zeros(answers, np.float32),
        adaptive=np.ones(answers, np.bool_),
        opens_session=np.zeros(answers, np.bool_),
    )
    return KT(embedding, bias, first_state, step=0.01), log


def dataset(kt: KT, log: Log) -> Dataset:
    states = replay_states(kt, log)
    rewards = dasp(kt, log, states, np.arange(100))
    return Dataset(Transitions.of(log, states), rewards, kt.embedding, horizon=10)


def learner(data: Dataset, hidden: int, seed: int = 0) -> TD3BC:
    """With the thesis's settings."""
    settings = TD3BCSettings(hidden=hidden, policy_delay=100, tau=0.005)
    return TD3BC(data, settings, RATE, ALPHA, seed, pick_device("cpu"))

"""Small logs, models and datasets for the tests of the thesis's chain."""

import numpy as np

from lookahead.experience.horizons import Dataset
from lookahead.experience.rewards import dasp
from lookahead.experience.transitions import Transitions, replay_states
from lookahead.logs.log import Catalogue, Log
from lookahead.pupils.kt import KT

EXERCISES = 30
TARGET = np.arange(7)


def make_kt(width=4, exercises=EXERCISES, step=0.2, seed=0):
    """Its states start near zero, so that the relu is met."""
    rng = np.random.default_rng(seed)
    embedding = rng.random((exercises, width), dtype=np.float32)
    bias = rng.normal(size=exercises).astype(np.float32)
    return KT(embedding, bias, np.full(width, 0.1, np.float32), step)


def make_log(lengths, seed=0, **columns):
    """Random answers, but for the columns given. The first skill's exercises are TARGET."""
    rng, answers = np.random.default_rng(seed), sum(lengths)
    bounds = np.cumsum([0, *lengths])
    random = {
        "part": np.zeros(len(lengths), np.uint8),
        "exercise": rng.integers(EXERCISES, size=answers, dtype=np.int32),
        "correct": rng.integers(2, size=answers, dtype=np.uint8),
        "gap": np.zeros(answers, np.float32),
        "adaptive": np.ones(answers, bool),
        "opens_session": np.isin(np.arange(answers), bounds),
    }
    given = {name: np.array(values, random[name].dtype) for name, values in columns.items()}
    skills_of = (np.arange(EXERCISES) >= len(TARGET)).astype(np.int32)[:, None]
    catalogue = Catalogue([f"e{i}" for i in range(EXERCISES)], ["target", "other"], skills_of)
    return Log(catalogue, bounds, **random | given)


def make_dataset(kt, log, horizon, counts_down=False):
    states = replay_states(kt, log)
    rewards = dasp(kt, log, states, TARGET)
    return Dataset(Transitions.of(log, states), rewards, kt.embedding, horizon, counts_down)


def plain_chance(kt, state, exercise):
    return 1 / (1 + np.exp(-(kt.embedding[exercise].astype(float) @ state + kt.bias[exercise])))


def plain_replay(kt, log, target=TARGET):
    """Equations 27 to 30 of the thesis, a row at a time: (state, DASP, next state) of each."""
    for pupil in range(log.pupils):
        state = kt.first_state.astype(float)
        for row in range(log.bounds[pupil], log.bounds[pupil + 1]):
            exercise = log.exercise[row]
            surprise = log.correct[row] - plain_chance(kt, state, exercise)
            after = np.maximum(state + kt.step * surprise * kt.embedding[exercise], 0)
            rise = plain_chance(kt, after, target) - plain_chance(kt, state, target)
            yield state, rise.mean(), after
            state = after

"""The planner's choice among 100,000 exercises, beside the usual Wolpertinger's among as many."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchmarks import school_world, thesis_world, wolpertinger
from benchmarks.harness import Case, Race
from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints, Weights
from lookahead.simulator.sessions import choose_in_blocks

EXERCISES, SKILLS, PUPILS, STEPS_LEFT = 100_000, 81, 80, 10


def cases() -> list[Case]:
    return [Case("planner_100k", _races, target=100)]


def _races() -> Iterator[Race]:
    _, log = thesis_world.world(width=1, exercises=EXERCISES, pupils=500)
    skills_of = np.arange(EXERCISES, dtype=np.int32)[:, None] % SKILLS
    catalogue = replace(log.catalogue, skills=list(map(str, range(SKILLS))), skills_of=skills_of)
    planner = school_world.planner(log := replace(log, catalogue=catalogue))
    # As if the log supported every exercise. Otherwise most would never be scored.
    supported = {"last_resort": np.zeros(EXERCISES, np.float32)}
    planner = replace(planner, weights=planner.weights | supported)
    states = planner.model.replay(log, log.bounds[1 : PUPILS + 1] - 1).states
    mask = Mask(np.arange(EXERCISES), np.zeros((PUPILS, 0), np.int64))

    def ours() -> Ints:
        return choose_in_blocks(planner, states, mask, np.full(PUPILS, STEPS_LEFT))[:, 0]

    def check(our: Ints, _: Ints) -> None:
        """The peer is another policy, so ours is held to an exhaustive search in float64."""
        scores = _plain_scores(planner.weights, states)
        np.testing.assert_allclose(scores[np.arange(PUPILS), our], scores.max(axis=1), atol=1e-5)

    for race in wolpertinger.races(EXERCISES, k=5000, pupils=PUPILS):
        yield Race(ours, race.peer, check)


def _plain_scores(weights: Weights, states: Floats) -> Floats:
    hidden = states.astype(float) @ weights["lens"] + weights["shift"]
    hidden = hidden.clip(weights["lowest"], weights["highest"])
    for layer in ("pupil.first", "pupil.second"):
        hidden = hidden @ weights[layer] + weights[f"{layer}_bias"]
        hidden *= expit(hidden)
    vectors = hidden @ weights["pupil.out"][:, STEPS_LEFT - 1]
    vectors = np.hstack([vectors, np.tile(weights["nudges"][STEPS_LEFT - 1], (len(states), 1))])
    return vectors @ weights["exercises"].T + weights["last_resort"]

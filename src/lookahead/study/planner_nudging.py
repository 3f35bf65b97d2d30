"""Two corrections to a trained planner, found by playing whole sessions in the pupil model.

Its values are backed up a step at a time, so small errors add up, and they ignore that no exercise
comes twice in a session. One nudge favours other skills than the target. The other favours easy
exercises early, which saves the hard ones until the pupil has grown into them.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from lookahead.agents.planner import ADVANTAGE_UNIT, Planner
from lookahead.arrays import Floats, Ints
from lookahead.logs.target import Target
from lookahead.pupils.protocol import mean_chance
from lookahead.pupils.readable import ReadableModel
from lookahead.simulator.sessions import run_sessions

STARTS = 1000
DETOURS, EASINGS = (-0.15, 0.45), (-0.1, 0.3)  # As shares of an average step's gain.
FULL_DETOUR = 4  # Steps to come. With none, another skill can do nothing for the target.


def nudged(
    planner: Planner,
    fits: list[ReadableModel],
    logged: Floats,
    target: Target,
    pessimism: float,
    rng: np.random.Generator,
) -> Planner:
    """Fits a quadratic to the gains of a few nudges, and takes its cautious best."""
    states = logged[rng.integers(len(logged), size=STARTS)]
    luck, everything = rng.random((STARTS, planner.horizon)), np.arange(len(fits[0].ease))

    def rise(agent: Planner, fit: ReadableModel) -> float:
        after = run_sessions(agent, states, fit, states, everything, luck).judge_states
        before, level = (mean_chance(fit, one, target.sample) for one in (states, after))
        return (level - before).mean()

    unit = abs(rise(planner, fits[0])) / planner.horizon / ADVANTAGE_UNIT
    tried, finer = _grid(3), _grid(13)
    agents = [_with_nudges(planner, target.exercises, fits[0].ease, unit * one) for one in tried]
    rises = np.array([[rise(agent, fit) for fit in fits] for agent in agents])
    surfaces = np.linalg.lstsq(_quadratic(tried), rises)[0]
    gains = _quadratic(finer)[:, 1:] @ surfaces[1:]
    doubt = np.sqrt(np.square(gains[:, 1:] - gains[:, :1]).mean(axis=1))
    best = finer[np.argmax(gains[:, 0] - pessimism * doubt)]
    return _with_nudges(planner, target.exercises, fits[0].ease, unit * best)


def _with_nudges(planner: Planner, target: Ints, ease: Floats, sizes: Floats) -> Planner:
    is_detour, to_come = np.ones(len(ease)), np.arange(planner.horizon)
    is_detour[target] = 0
    by_head = np.column_stack([np.minimum(to_come / FULL_DETOUR, 1), to_come / planner.horizon])
    changed = {
        "nudges": sizes * by_head,
        "exercises": np.column_stack([planner.weights["exercises"], is_detour, ease]),
    }
    changed = {name: array.astype(np.float32) for name, array in changed.items()}
    return replace(planner, weights=planner.weights | changed)


def _grid(points: int) -> Floats:
    return np.array([*product(np.linspace(*DETOURS, points), np.linspace(*EASINGS, points))])


def _quadratic(points: Floats) -> Floats:
    """The constant term is first."""
    return np.column_stack([np.ones(len(points)), points, points**2, points.prod(axis=1)])

"""Fitted Q-iteration as a tutor: any regressor chooses a skill, and a chance to aim at.

One exercise moves a pupil too little for a tree or a kernel to tell choices apart. So a
transition is a run of exercises, imagined from a logged state, and there are few in a session.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from lookahead.agents.protocol import Mask
from lookahead.agents.rules import NearestChance, TargetFirst
from lookahead.agents.skill_view import SkillView
from lookahead.approximators.fitted_q import fit_q
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import Regressor
from lookahead.arrays import Floats, Ints
from lookahead.pupils.protocol import PupilModel
from lookahead.simulator.sessions import run_sessions

AIMS = np.array([0.4, 0.6, 0.8], dtype=np.float32)
RUNS = 4  # In one session.
TRANSITIONS = 12_000
LEAVES = 6
LEAST_WORTH_OF_A_SPLIT = 0.004  # As a share of the variance of the advantages.


@dataclass(frozen=True)
class FittedTutor:
    view: SkillView
    session_length: int
    values: Callable[[Floats], Floats]  # From `_seen` to the worth of each (skill, aim).

    @property
    def model(self) -> PupilModel:
        return self.view.model

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        action = self.values(_seen(self.view, states, steps_left / self.session_length)).argmax(
            axis=1
        )
        place, aim = np.divmod(action[:, None], len(AIMS))
        misfit = np.abs(self.model.chances(states, mask.exercises) - AIMS[aim])
        return mask.best(-misfit - (self.view.place[mask.exercises] != place), top)

    def within_its_skills(self) -> TargetFirst:
        return TargetFirst(self, np.concatenate(self.view.exercises))


def _seen(view: SkillView, states: Floats, share_left: Floats) -> Floats:
    return np.column_stack([view.chances(states), share_left])


def imagine_runs(
    view: SkillView, logged: Floats, session_length: int, rng: np.random.Generator
) -> Transitions:
    """Every action from the same states and with the same luck, so that they can be compared."""
    actions, run = len(view.skills) * len(AIMS), math.ceil(session_length / RUNS)
    states = logged[rng.integers(len(logged), size=TRANSITIONS // actions)]
    steps_left = run * rng.integers(1, math.ceil(session_length / run) + 1, len(states))
    luck, parts = rng.random((len(states), run)), []
    before = _seen(view, states, steps_left / session_length)
    for action, (exercises, aim) in enumerate(product(view.exercises, AIMS)):
        tutor = NearestChance(view.model, aim)
        ended = run_sessions(tutor, states, view.model, states, np.sort(exercises), luck)
        after = _seen(view, ended.judge_states, (steps_left - run) / session_length)
        parts.append(
            (
                before,
                np.full(len(states), action),
                after[:, 0] - before[:, 0],
                after,
                steps_left == run,
            )
        )
    runs = Transitions(*map(np.concatenate, zip(*parts, strict=True)))
    return runs._replace(rewards=runs.rewards / (runs.rewards.std() + 1e-9))


def fit_tutor(
    view: SkillView, runs: Transitions, regressor: Regressor, session_length: int, seed: int
) -> FittedTutor:
    q = fit_q(runs, len(view.skills) * len(AIMS), regressor, RUNS, seed=seed)
    return FittedTutor(view, session_length, q.predict)


def simplify(tutor: FittedTutor, seen: Floats) -> tuple[FittedTutor, dict[str, Any]]:
    """A tutor of a few leaves that loses least against this one, and its nested questions."""
    values = tutor.values(seen)
    advantages = values - values.mean(axis=1, keepdims=True)
    least = LEAST_WORTH_OF_A_SPLIT * advantages.var(axis=0).mean()
    small = DecisionTreeRegressor(
        max_leaf_nodes=LEAVES, min_impurity_decrease=least, random_state=0
    )
    tree = small.fit(seen, advantages).tree_

    def describe(node: int) -> dict[str, Any]:
        if tree.children_left[node] < 0:
            place, aim = divmod(int(tree.value[node].argmax()), len(AIMS))
            return {"serve": int(tutor.view.skills[place]), "aim": round(float(AIMS[aim]), 2)}
        no, yes = describe(tree.children_left[node]), describe(tree.children_right[node])
        feature, threshold = tree.feature[node], float(tree.threshold[node])
        if feature == len(tutor.view.skills):
            question: dict[str, Any] = {"steps_left": math.floor(threshold * tutor.session_length)}
        else:
            question = {"skill": int(tutor.view.skills[feature]), "chance": threshold}
        return no if no == yes else question | {"yes": yes, "no": no}

    return FittedTutor(tutor.view, tutor.session_length, small.predict), describe(0)

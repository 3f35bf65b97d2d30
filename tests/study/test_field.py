"""Choosing among policies, and the tutors made by fitted Q-iteration."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from lookahead.agents.rules import chance_rule
from lookahead.agents.skill_view import view_of
from lookahead.agents.support import find_support
from lookahead.approximators.settings import Regressor
from lookahead.report.diagrams import tree_table
from lookahead.study.arena import open_arena
from lookahead.study.choice import Contender, choose
from lookahead.study.roster import fitted_tutors
from tests import school_cases as school


@pytest.fixture(scope="module")
def arena():
    return open_arena(school.log(), school.target().sample, 200, school.SESSION)


def test_the_first_of_the_best_is_chosen(arena):
    contenders = [
        Contender(name, "planner", horizon, [replace(school.planner(), horizon=horizon)], [])
        for name, horizon in [("myopic", 1), ("far", 20), ("no further", 40)]
    ]
    assert choose(arena, contenders, school.world())[0].name == "far"


@dataclass
class NoisyArena:
    """An agent is its own true gain."""

    rows: range
    rng: np.random.Generator
    played: list

    def part(self, starts, first):
        return replace(self, rows=self.rows[first : first + starts])

    def play(self, agent, judge):
        self.played.append(agent)
        return self.rng.normal(agent, 0.1, len(self.rows)), None


def choose_by_noise(gains, seed):
    arena = NoisyArena(range(4000), np.random.default_rng(seed), [])
    contenders = [Contender(str(gain), "planner", 1, [gain], []) for gain in gains]
    return choose(arena, contenders, [None])[0].agents[0], arena.played


def test_a_close_race_is_run_until_it_is_clear_and_a_clear_one_is_not():
    # One round of 400 has a standard error of 0.007, and would be wrong one time in five.
    assert sum(choose_by_noise([0.2, 0.208], seed)[0] == 0.208 for seed in range(200)) > 185
    assert choose_by_noise([0.1, 0.2], 0) == (0.2, [0.1, 0.2])
    assert choose_by_noise([0.1, 0.2, 0.202], 0)[1].count(0.1) == 1


def test_fitted_tutors_beat_the_rule_and_the_tree_names_the_prerequisite(arena):
    log, model, target = school.log(), school.world()[0], school.target()
    view = view_of(model, find_support(log, model, target, 10))
    regressors = [Regressor(), Regressor(name="forest")]
    tutors, questions = fitted_tutors(view, school.logged_states(), regressors, school.SESSION, [0])
    rule = arena.play(chance_rule(model, target.exercises), model)[0].mean()
    for name in ("tree", "forest"):
        assert arena.play(tutors[name][0], model)[0].mean() > rule + 0.02
    lines = tree_table(questions, log.catalogue.skills)["then"]
    assert len(lines) <= 11
    assert lines.str.starts_with("Serve “Dividing").any()
    assert lines.str.starts_with("Serve “Fractions").any()

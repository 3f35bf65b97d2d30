"""Choosing among policies, and the tutors made by fitted Q-iteration."""

from dataclasses import replace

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

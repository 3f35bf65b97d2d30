"""The planner, against its own model's exact answer and against a school's truth."""

from dataclasses import replace

import numpy as np

from lookahead.agents.planner import Planner
from lookahead.agents.protocol import Mask
from lookahead.agents.support import find_support
from lookahead.pupils.protocol import expected_gain
from lookahead.study.arena import open_arena
from lookahead.study.links import leading_to, link_table
from lookahead.study.truth import new_intake
from tests import school_cases as school


def choices(planner, steps_left, exercises=None):
    states = school.logged_states()
    exercises = np.arange(len(school.log().catalogue.exercises)) if exercises is None else exercises
    mask = Mask(exercises, np.zeros((len(states), 0), dtype=int))
    return planner.choose(states, mask, np.full(len(states), steps_left))[:, 0]


def test_the_planted_prerequisite_is_found():
    links = link_table(school.world(), school.log().catalogue.skills)
    assert links.filter(steady=True).select("skill", "helps").row(0) == ("Dividing", "Fractions")
    assert leading_to(links, "Fractions", 2) == {"Fractions": 0, "Dividing": 1}


def test_with_one_step_left_it_nearly_matches_trying_every_exercise():
    model, states, target = school.world()[0], school.logged_states(), school.target().exercises
    everything = range(len(school.log().catalogue.exercises))
    gains = [expected_gain(model, states, np.full(len(states), one), target) for one in everything]
    chosen = expected_gain(model, states, choices(school.planner(), 1), target)
    assert chosen.mean() > 0.85 * np.max(gains, axis=0).mean()


def test_a_horizon_is_the_same_as_that_many_steps_left():
    short = replace(school.planner(), horizon=3)
    assert (choices(short, 20) == choices(school.planner(), 3)).all()
    assert (choices(short, 20) != choices(school.planner(), 20)).any()


def test_looking_ahead_truly_teaches_more(tmp_path):
    intake = new_intake(school.SCHOOL, 300, school.SESSION)
    rule, myopic, far = (
        intake.level(intake.taught_by(school.export(tmp_path / f"{kind}{ahead}", kind, ahead)))
        for kind, ahead in [("rule", 1), ("planner", 1), ("planner", 20)]
    )
    oracle = intake.level(intake.taught_by_oracle())
    assert far.mean() > myopic.mean() + 0.03
    assert (far - rule).mean() > 0.5 * (oracle - rule).mean()


def test_nudges_make_its_sessions_teach_more_from_other_starts():
    planner, model = school.planner(), school.world()[0]
    plain = replace(planner, weights=planner.weights | {"nudges": 0 * planner.weights["nudges"]})
    arena = open_arena(school.log(), school.target().exercises, 3000, school.SESSION)
    assert arena.play(planner, model)[0].mean() > arena.play(plain, model)[0].mean()
    assert (choices(planner, 1) == choices(plain, 1)).all()


def test_it_serves_what_the_log_supports_and_the_rest_only_when_it_must():
    log, least = school.log(), int(np.median(np.bincount(school.log().exercise)))
    support = find_support(log, school.world()[0], school.target(), least)
    planner = school.train(sweeps=3, least_answers=least)
    rare = np.setdiff1d(np.arange(len(log.catalogue.exercises)), support.exercises)
    assert np.isin(choices(planner, 20), support.exercises).all()
    assert np.isin(choices(planner, 20, rare), rare).all()


def test_a_seed_gives_one_planner_and_it_reloads_as_it_was(tmp_path):
    first, again, other = (school.train(seed, sweeps=3) for seed in (1, 1, 2))
    again.save(tmp_path / "agent")
    assert (choices(first, 7) == choices(Planner.load(tmp_path / "agent", first.model), 7)).all()
    assert (choices(first, 7) != choices(other, 7)).any()

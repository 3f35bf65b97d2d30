"""The policies that need no network, in a world small enough to work by hand."""

from dataclasses import dataclass

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from lookahead.agents.cloning import clone_tutor
from lookahead.agents.protocol import NO_EXERCISE, Mask
from lookahead.agents.rules import AtRandom, Interrupted, chance_rule
from lookahead.simulator.sessions import run_sessions
from tests.pupil_cases import fit, school_log
from tests.thesis_cases import make_kt, make_log

CHANCES = np.array([0.2, 0.55, 0.78, 0.9, 0.8, 0.7], dtype=np.float32)
TARGET = np.arange(4)


@dataclass(frozen=True)
class FixedChances:
    def chances(self, states, exercises):
        return np.tile(CHANCES[exercises], (len(states), 1))


def choose(agent, served=(), top=1, steps_left=1, pupils=1):
    mask = Mask(np.arange(len(CHANCES)), np.tile(np.array(served, dtype=int), (pupils, 1)))
    return agent.choose(np.zeros((pupils, 1)), mask, np.full(pupils, steps_left), top)


def test_the_rule_goes_by_nearness_to_its_aim_and_leaves_the_target_last():
    ranked = choose(chance_rule(FixedChances(), TARGET), top=7)
    assert ranked.tolist() == [[2, 3, 1, 0, 4, 5, NO_EXERCISE]]
    assert choose(chance_rule(FixedChances(), TARGET, aim=0.5)).item() == 1


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 5), unique=True), st.integers(1, 6))
def test_no_rule_repeats_an_exercise_or_stops_while_one_is_free(served, top):
    model = FixedChances()
    for agent in (chance_rule(model, TARGET), AtRandom(model, np.random.default_rng(0))):
        chosen = [one for one in choose(agent, served, top)[0] if one != NO_EXERCISE]
        assert len(set(chosen) - set(served)) == len(chosen) == min(top, 6 - len(served))


def test_random_is_fair_among_free_exercises():
    chosen = choose(AtRandom(FixedChances(), np.random.default_rng(0)), [0], pupils=5000)
    assert chisquare(np.bincount(chosen.ravel())[1:]).pvalue > 0.01


def test_a_stand_in_serves_only_on_its_steps():
    hard, easy = (chance_rule(FixedChances(), TARGET, aim) for aim in (0.2, 0.9))
    agent = Interrupted(hard, easy, np.array([2, 3]))
    assert [choose(agent, steps_left=left).item() for left in (4, 3, 2, 1)] == [0, 3, 3, 0]


def test_the_clone_of_a_tutor_who_goes_in_order_goes_in_order():
    kt, rng = make_kt(), np.random.default_rng(0)
    log = make_log([30] * 20, exercise=np.tile(np.arange(30), 20))
    mask = Mask(np.arange(30), np.arange(29)[:, None])
    chosen = clone_tutor(log, kt, rng).choose(kt.start(29), mask, np.ones(29, dtype=int))
    assert chosen.ravel().tolist() == list(range(1, 30))


def test_the_clones_pupils_succeed_as_often_as_the_tutors_and_more_than_at_random():
    log, rng = school_log(), np.random.default_rng(0)
    model, everything = fit("logistic", log, epochs=10), np.arange(len(log.catalogue.exercises))
    states, luck = model.replay(log, log.bounds[:-1] + 10).states, rng.random((log.pupils, 20))
    cloned, random = (
        run_sessions(agent, states, model, states, everything, luck).correct.mean()
        for agent in (clone_tutor(log, model, rng), AtRandom(model, rng))
    )
    logged = log.correct[(log.position >= 10) & (log.position < 30)].mean()
    assert abs(cloned - logged) < 0.04 < logged - random

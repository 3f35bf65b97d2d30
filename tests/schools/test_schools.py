"""The schools' truth: what teaches, what does not, and what a perfect tutor gains."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lookahead.agents.rules import AtRandom, chance_rule
from lookahead.pupils.protocol import mean_chance
from lookahead.schools.kinds import found_school
from lookahead.schools.school import School
from lookahead.schools.settings import ExampleSettings, Kind
from lookahead.simulator.sessions import run_sessions

KINDS = get_args(Kind)
PUPILS = 300


@dataclass
class Oracle:
    model: School

    def choose(self, states, mask, steps_left, top=1):
        return self.model.oracle(states[:, None], mask, int(steps_left[0]))[:, None]


def school_of(kind, seed=0, **sizes):
    return found_school(ExampleSettings(kind=kind, seed=seed, **sizes))


def session(school, agent, states=None, skill=None):
    """The mean gain on the target over 20 steps, and the sessions."""
    rng, syllabus = np.random.default_rng(0), school.syllabus
    states = school.enrol(PUPILS, rng) if states is None else states
    offered = np.flatnonzero((syllabus.skill == skill) | (skill is None))
    sessions = run_sessions(agent, states, school, states, offered, rng.random((PUPILS, 20)))
    before, after = (
        mean_chance(school, s, syllabus.target_exercises) for s in (states, sessions.judge_states)
    )
    return (after - before).mean(), sessions


def practise(school, skill, states=None):
    return session(school, AtRandom(school, np.random.default_rng(0)), states, skill)


@pytest.mark.parametrize("kind", KINDS)
def test_true_pupils_behave_as_a_pupil_model_does(kind):
    school, rng = school_of(kind), np.random.default_rng(0)
    states, every = school.enrol(5, rng), np.arange(len(school.syllabus.skill))
    kept, own, right = states.copy(), rng.choice(every, (5, 3)), np.ones(5, np.uint8)
    chances, after = school.chances(states, every), school.update(states, own[:, 0], right)
    school.rest(states)
    assert_array_equal(states, kept)
    assert after.dtype == chances.dtype == np.float32 and 0 < chances.min() < chances.max() < 1
    assert_array_equal(school.chances(states, own), np.take_along_axis(chances, own, axis=1))
    assert_array_equal(school.update(states[2:3], own[2:3, 0], right[:1]), after[2:3])


@pytest.mark.parametrize("kind", KINDS)
def test_sizes_follow_the_seed_or_the_settings_and_the_target_is_the_largest_skill(kind):
    drawn = [school_of(kind, seed).syllabus for seed in (0, 0, 1, 2)]
    asked = school_of(kind, skills=9, exercises=100).syllabus
    assert_array_equal(drawn[0].difficulty, drawn[1].difficulty)
    assert len({len(syllabus.skill) for syllabus in drawn}) > 1
    assert (len(set(asked.skill_names)), len(set(asked.exercise_names))) == (9, 100)
    for syllabus in [*drawn, asked]:
        *others, target = np.bincount(syllabus.skill)
        assert target > max(others)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"null-effect"}))
def test_the_oracle_beats_the_80_percent_rule_and_never_repeats(kind, seed):
    school = school_of(kind, seed)
    rule, _ = session(school, chance_rule(school, school.syllabus.target_exercises))
    best, sessions = session(school, Oracle(school))
    assert best > rule + 0.03 > 0.03
    assert all(len(set(served)) == 20 for served in sessions.exercise)


def test_in_the_null_school_all_learn_and_nothing_served_matters():
    school = school_of("null-effect")
    gain, on_target = practise(school, school.syllabus.target)
    assert gain > 0.01
    for _, other in (practise(school, 0), session(school, Oracle(school))):
        assert_array_equal(other.judge_states, on_target.judge_states)


@pytest.mark.parametrize(
    ("kind", "helps"),
    [("prerequisite", True), ("mastery", True), ("chain", True), ("no-prerequisite", False)],
)
def test_the_skill_before_the_target_helps_to_learn_it_only_where_it_is_a_prerequisite(kind, helps):
    school = school_of(kind, skills=4)
    gains = []
    for skills in ([0, 0], [1, 2]):
        states = None
        for skill in skills:
            by_itself, sessions = practise(school, skill, states)
            states = sessions.judge_states
            assert by_itself <= 0
        gains.append(practise(school, 3, states)[0])
    unprepared, prepared = gains
    assert prepared > 1.5 * unprepared > 0 if helps else prepared == unprepared > 0.1


def test_a_skill_that_clicked_is_lost_at_the_stated_rate():
    school = school_of("chain")
    states = school.enrol(4000, np.random.default_rng(0))
    states[:, :-2] = 1
    for _ in range(30):
        states = school.update(states, np.zeros(4000, int), np.ones(4000))
    assert states[:, 0].all()
    assert states[:, 1:-2].mean() == pytest.approx((1 - school.forget) ** 30, abs=0.015)

"""The checks on real answers, and the judges' health, where the right answer is known."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from lookahead.agents.rules import chance_rule
from lookahead.agents.skill_view import view_of
from lookahead.agents.support import find_support
from lookahead.pupils.health import answer, check_health
from lookahead.study.real_checks import evaluate_offline, fitted_q_evaluation, follow_up
from tests import school_cases as school
from tests.thesis_cases import make_log


def test_fitted_q_evaluation_recovers_the_values_of_a_chain():
    """Of states 0, 1 and 2, "on" leads to the next and pays 1, 2, 4. "Stay" pays nothing."""
    state, on = np.repeat(np.arange(3), 2), np.tile([0, 1], 3)
    rewards, following = on * 2.0**state, np.minimum(state + on, 2)

    def value(steps, goes_on):
        def followed(left):
            return np.eye(6)[2 * following + goes_on(left)]

        return fitted_q_evaluation(np.eye(6), rewards, followed, steps, np.ones((6, 1)), 0)[0]

    assert value(3, lambda left: 1) == pytest.approx([3, 7, 6, 10, 8, 12])
    assert value(3, lambda left: left == 1) == pytest.approx([1, 3, 2, 6, 4, 8])


def test_real_steps_favour_the_planner_and_find_no_gain_in_a_policy_over_itself():
    log, model, target = school.log(), school.world()[0], school.target()
    view, rule = (
        view_of(model, find_support(log, model, target, 10)),
        chance_rule(model, target.exercises),
    )
    assert evaluate_offline(log, view, school.planner(), rule, school.SESSION).low > 0
    assert evaluate_offline(log, view, rule, rule, 2) == (0, 0, 0)


def log_of(model):
    """The school's exercises, answered by this model's pupils."""
    log = school.log()
    exercises = log.exercise.reshape(log.pupils, -1)
    correct = answer(model, model.start(log.pupils), exercises, np.random.default_rng(0))[0]
    return replace(log, correct=correct.ravel().astype(np.uint8), gap=0 * log.gap)


def test_follow_up_finds_all_of_a_true_models_learning_and_none_where_order_means_nothing():
    model, target, log = school.world()[0], school.target().exercises, school.log()
    assert follow_up(log_of(model), model, target, 20).value == pytest.approx(1, abs=0.15)
    by_ease = (np.bincount(log.exercise, log.correct) / np.bincount(log.exercise))[log.exercise]
    unlearnt = (np.random.default_rng(0).random(len(log)) < by_ease).astype(np.uint8)
    assert follow_up(replace(log, correct=unlearnt), model, target, 20).high < 0.5


@dataclass(frozen=True)
class Spoilt:
    """Replays the log as the sound model does, but simulates with other answers than it got."""

    sound: object
    heard: object
    times: int = 1

    def __getattr__(self, name):
        return getattr(self.sound, name)

    def update(self, states, exercise, correct):
        for _ in range(self.times):
            states = self.sound.update(states, exercise, self.heard(correct))
        return states


def failed(model, log):
    findings = check_health(model, log, school.target().sample)
    return {finding.check for finding in findings if not finding.passed}


def test_a_model_is_healthy_on_its_own_pupils_and_each_fault_is_caught():
    model = school.world()[0]
    log = log_of(model)
    assert failed(model, log) == set()
    assert "calibration" in failed(model, replace(log, correct=1 - log.correct))
    assert "right_answers" in failed(Spoilt(model, lambda correct: 1 - correct), log)
    gloomy, beginners = Spoilt(model, np.zeros_like, times=4), make_log([1] * 2000)
    assert failed(gloomy, log) >= {"share_correct", "growth"}
    assert "post_test" in failed(gloomy, beginners) - failed(model, beginners)

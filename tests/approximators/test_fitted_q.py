import numpy as np
import pytest

from benchmarks.fitted_q import race
from lookahead.approximators.fitted_q import FittedQ, fit_q
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import REGRESSORS, FittedQSettings, Regressor
from lookahead.control.settings import ApproximatorSettings


def step(state, action=0, reward=0.0, terminal=True):
    return Transitions(*(np.array([x]) for x in ([state], action, reward, [state], terminal)))


@pytest.mark.parametrize(("horizon", "values"), [(1, [1, 0]), (2, [1, 0.5]), (3, [1, 2])])
def test_a_reward_is_seen_only_from_a_horizon_that_reaches_it(horizon, values):
    # Along three cells, stopping earns 1. Going on earns nothing until it leaves the last, for 8.
    cells, going = np.repeat([0.0, 1.0, 2.0], 2)[:, None], np.tile([0, 1], 3)
    rewards = np.array([1.0, 0, 1, 0, 1, 8])
    corridor = Transitions(cells, going, rewards, cells + 1, rewards > 0)
    q = fit_q(corridor, 2, Regressor(name="tree"), horizon, discount=0.5)
    assert q.predict(cells[:1]).tolist() == [values]


@pytest.mark.parametrize("environment", ["SimpleGridworld", "CartPole"])
@pytest.mark.parametrize("model", [*REGRESSORS, "sklearn.linear_model.Ridge"])
def test_a_whole_run_has_the_values_of_plain_scikit_learn(environment, model):
    small = {"batch": 30, "period": 4, "save_period": 8, "saved_limit": 2, "epsilon_drop": 0.2}
    contest = race(environment, ApproximatorSettings().settings_of(environment, model, small), 70)
    contest.check(contest.ours(), contest.peer())


@pytest.mark.parametrize("resample", [False, True])
def test_a_run_with_a_threshold_has_the_values_of_plain_scikit_learn(resample):
    settings = FittedQSettings(batch=8, threshold=0.25, resample=resample, save_period=30)
    contest = race("CartPole", settings, 80)
    contest.check(contest.ours(), contest.peer())


def test_saved_models_weigh_two_three_and_so_on_and_the_latest_most():
    mean = FittedQSettings(name="sklearn.dummy.DummyRegressor", batch=1, threshold=0, save_period=2)
    model = FittedQ(mean, n_actions=1, seed=0)
    for number, reward in enumerate([0.0, 2.0, 4.0, 6.0, 8.0]):  # Running means: 0, 1, 2, 3, 4.
        model.learn(step(float(number), reward=reward))
    assert model.predict(np.zeros((1, 1))) == pytest.approx((2 * 1 + 3 * 3 + 5 * 4) / 10)


def test_only_a_transition_strictly_beyond_the_threshold_is_stored():
    model = FittedQ(FittedQSettings(batch=3, threshold=0.5), n_actions=2, seed=0)
    for stored_or_not in [step(0.0), step(0.0), step(0.5), step(0.0, action=1)]:
        model.learn(stored_or_not)
    assert not model.ready
    model.learn(step(0.51))
    assert model.ready


def test_divergence_stops_the_iteration():
    # A line through these points is twice as steep at each backup.
    states = np.array([[0.0], [1.0]])
    doubling = Transitions(states, np.zeros(2, int), states[:, 0], 2 * states, np.zeros(2, bool))
    with pytest.raises(FloatingPointError):
        fit_q(doubling, 1, Regressor(name="sklearn.linear_model.LinearRegression"), horizon=80)

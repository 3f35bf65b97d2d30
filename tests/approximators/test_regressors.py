import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from lookahead.approximators.regressors import GP_LIMIT, Fitter
from lookahead.approximators.settings import Regressor
from lookahead.errors import InputError

ACTIONS = 3
REGRESSORS = [
    ("tree", {"max_depth": 4}),
    ("forest", {"n_estimators": 2}),
    ("extra_trees", {"n_estimators": 2}),
    ("svr", {}),
    ("svr", {"gamma": "auto"}),
    ("svr", {"gamma": 0.7}),
    ("svr", {"epsilon": 100}),  # No support vectors.
    ("svr", {"kernel": "poly"}),
    ("knn", {}),
    ("knn", {"weights": "distance", "n_neighbors": 7}),
    ("knn", {"p": 1}),
    ("gp", {"length_scale": 0.5, "noise": 0.01}),
    ("sklearn.linear_model.Ridge", {}),
]


def by_scikit_learn(estimator, states):
    rows = [[*state, *action] for state in states for action in np.eye(ACTIONS)]
    return estimator.predict(np.array(rows)).reshape(len(states), ACTIONS)


def fit(name, parameters, states, seed=0):
    random = np.random.default_rng(seed)
    actions, targets = random.integers(ACTIONS, size=len(states)), random.normal(size=len(states))
    fitter = Fitter(Regressor(name=name, parameters=parameters), ACTIONS, seed)
    return fitter(states, actions, targets), actions, targets


@pytest.mark.parametrize(("name", "parameters"), REGRESSORS)
@settings(derandomize=True, deadline=None, max_examples=6)
@given(seed=st.integers(0, 2**31), width=st.integers(1, 6), one_hot=st.booleans())
def test_values_are_those_that_scikit_learn_predicts(name, parameters, seed, width, one_hot):
    random = np.random.default_rng(seed)
    states = random.normal(size=(60, width))
    if one_hot:  # Distances tie, and inputs repeat.
        states = np.eye(width)[random.integers(width, size=60)]
    q, _, _ = fit(name, parameters, states[:40], seed)
    np.testing.assert_allclose(q.predict(states), by_scikit_learn(q.estimator, states), atol=1e-6)


def test_merging_repeated_inputs_leaves_the_gaussian_process_as_it_was():
    states = np.random.default_rng(0).normal(size=(4, 2)).repeat(10, axis=0)
    q, actions, targets = fit("gp", {"noise": 0.3}, states)
    whole = GaussianProcessRegressor(RBF(1, "fixed"), alpha=0.3)
    whole.fit(np.hstack([states, np.eye(ACTIONS)[actions]]), targets)
    states = np.random.default_rng(1).normal(size=(6000, 2))  # More than one block.
    np.testing.assert_allclose(q.predict(states), by_scikit_learn(whole, states), atol=1e-12)


def test_a_gaussian_process_refuses_more_than_it_can_hold():
    with pytest.raises(InputError, match="20,001"):
        fit("gp", {}, np.arange(GP_LIMIT + 1.0)[:, None])


def test_parameters_given_as_text_get_their_types():
    text = {"a": "1", "b": "1.0", "c": "1e-3", "d": "True", "e": "rbf", "f": ["8", "4"]}
    typed = Regressor(parameters=text).parameters
    assert repr(list(typed.values())) == "[1, 1.0, 0.001, True, 'rbf', [8, 4]]"


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("tree", {"max_dept": 3}, 'Did you mean "max_depth"'),
        ("tree", {"max_depth": -3}, "'max_depth' parameter"),
        ("knn", {"n_neighbors": 11}, "n_neighbors <= n_samples_fit"),
        ("gp", {"length_scale": "wide"}, "gp cannot be fitted"),
        ("sklearn.tree.Shrub", {}, "cannot be imported"),
        ("sklearn.tree.DecisionTreeClassifier", {}, "not a scikit-learn regressor"),
        ("math.sqrt", {}, "not a scikit-learn regressor"),
    ],
)
def test_a_bad_regressor_is_explained(name, parameters, message):
    with pytest.raises(InputError, match=message):
        fit(name, parameters, np.eye(10))

"""Regressors as Q-functions. scikit-learn fits them; the named ones predict by a shorter road."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import sklearn
from sklearn.base import BaseEstimator, is_regressor

from lookahead.approximators.inputs import join, join_every_action
from lookahead.approximators.settings import REGRESSORS, Regressor
from lookahead.arrays import Floats, Ints
from lookahead.errors import InputError, did_you_mean
lazy from lookahead.approximators.kernels import KernelSum
lazy from lookahead.approximators.neighbours import neighbour_values

TREES = ("tree", "forest", "extra_trees")
GP_LIMIT = 20_000  # Distinct inputs, whose kernel matrix takes 3.2 GB.

Predict = Callable[[Floats], Floats]


@dataclass(frozen=True)
class QFunction:
    estimator: Any
    """The fitted regressor. Its inputs are the state's features, then the action, one-hot."""
    predict: Predict
    """From states, (states, features), to every action's value, (states, actions)."""


class Fitter:
    """Fits a fresh regressor at each call. Only the first pays for scikit-learn's checks."""

    def __init__(self, regressor: Regressor, n_actions: int, seed: int) -> None:
        self._name, self._n_actions = regressor.name, n_actions
        self._new = _constructor(regressor, seed)
        self._checked = False

    def __call__(self, states: Floats, actions: Ints, targets: Floats) -> QFunction:
        precision = np.float32 if self._name in TREES else float
        inputs = join(states, actions, self._n_actions, precision)
        estimator = self._new()
        if self._name == "gp":
            inputs, targets, counts = _merge_repeats(inputs, targets)
            estimator.alpha = estimator.alpha / counts
        if self._checked:
            unchecked = {"check_input": False} if self._name == "tree" else {}
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                estimator.fit(inputs, targets, **unchecked)
        else:
            try:
                estimator.fit(inputs, targets).predict(inputs[:1])
            except (TypeError, ValueError) as error:
                raise InputError(f"The regressor {self._name} cannot be fitted: {error}") from None
            self._checked = True
        return QFunction(estimator, self._predictor(estimator, inputs, targets))

    def _predictor(self, estimator: Any, inputs: Floats, targets: Floats) -> Predict:
        name, n_actions = self._name, self._n_actions
        if name in TREES:
            trees = [tree.tree_ for tree in getattr(estimator, "estimators_", [estimator])]
            return partial(_tree_values, trees, n_actions)
        if name == "gp" or (name == "svr" and estimator.kernel == "rbf"):
            return KernelSum.of(*_kernel_terms(name, estimator, inputs), n_actions)
        if name == "knn" and estimator.effective_metric_ == "euclidean":
            k, by_distance = estimator.n_neighbors, estimator.weights == "distance"
            return partial(neighbour_values, inputs.T.copy(), targets, k, by_distance, n_actions)
        return partial(_any_values, estimator, n_actions)


def _constructor(regressor: Regressor, seed: int) -> Callable[[], Any]:
    name, parameters = regressor.name, dict(regressor.parameters)
    try:
        kind = pkgutil.resolve_name(REGRESSORS.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"The regressor {name} cannot be imported: {error}.") from None
    if name != "gp" and not (isinstance(kind, type) and issubclass(kind, BaseEstimator)):
        raise InputError(f"{name} is not a scikit-learn regressor.")
    known = inspect.signature(kind).parameters
    for unknown in sorted(parameters.keys() - known.keys()):
        raise InputError(f'{name} has no parameter "{unknown}".{did_you_mean(unknown, known)}')
    if "random_state" in known:  # One stream for all fits, so that each draws anew.
        parameters.setdefault("random_state", np.random.RandomState(seed))
    if name == "knn":  # The search is ours, so an index would go unused.
        parameters.setdefault("algorithm", "brute")
    try:
        regresses = is_regressor(kind(**parameters))
    except TypeError as error:
        raise InputError(f"The regressor {name} cannot be made: {error}.") from None
    if not regresses:
        raise InputError(f"{name} is not a scikit-learn regressor.")
    return partial(kind, **parameters)


def _merge_repeats(inputs: Floats, targets: Floats) -> tuple[Floats, Floats, Ints]:
    """To a Gaussian process, n targets at one input are their mean with 1/n of the noise."""
    as_bytes = inputs.view(f"V{inputs[0].nbytes}").ravel()
    _, first, group, counts = np.unique(as_bytes, True, True, True)
    if len(first) > GP_LIMIT:
        raise InputError(
            f"gp can fit {GP_LIMIT:,} distinct transitions, but there are {len(first):,}. "
            "Use fewer, or another regressor."
        )
    return inputs[first], np.bincount(group, targets) / counts, counts


def _kernel_terms(name: str, estimator: Any, inputs: Floats) -> tuple[Floats, Floats, float, float]:
    """The centres, weights, bias and γ."""
    if name == "gp":
        return inputs, estimator.alpha_, 0.0, 0.5 / estimator.kernel_.length_scale**2
    width = inputs.shape[1]
    named = {"scale": 1 / (width * inputs.var() or 1), "auto": 1 / width}
    gamma = named.get(estimator.gamma, estimator.gamma)
    return estimator.support_vectors_, estimator.dual_coef_[0], estimator.intercept_[0], gamma


def _tree_values(trees: list[Any], n_actions: int, states: Floats) -> Floats:
    inputs = join_every_action(states, n_actions, np.float32)
    total = reduce(np.add, (tree.predict(inputs) for tree in trees))
    return total.reshape(-1, n_actions) / len(trees)


def _any_values(estimator: Any, n_actions: int, states: Floats) -> Floats:
    return estimator.predict(join_every_action(states, n_actions)).reshape(-1, n_actions)

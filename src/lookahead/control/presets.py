"""The settings behind the thesis's results, and grids to search around them.

Where its Appendix B and its published code differ, these are the code's. The one
exception is marked.
"""

from typing import Any

from lookahead.control.tasks import TASKS, Environment

# A tuple holds a value for each of SimpleGridworld, WindyGridworld, CartPole and LunarLander.
_REPLAY = {
    "kind": "fitted_q",
    "threshold": (None, 0, None, 0.25),
    "save_period": (250, 1000, 1000, None),
}
_TREE_SHAPE = {
    "max_depth": (15, 100, 10, 20),
    "min_samples_split": (20, 2, 20, 20),
    "min_samples_leaf": (5, 1, 5, 5),
}
_PLUGGED_IN = _REPLAY | {
    "batch": (512, 128, 512, 128),
    "period": (1, 1, 1, 100),
    "epsilon_drop": (0.95, 0.9, 0.95, 0.9),
    "epsilon_span": 0.4,
}
_FOREST = _PLUGGED_IN | {
    "parameters": _TREE_SHAPE | {"n_estimators": (5, 5, 10, 10)},
    "period": (5, 1, 5, 100),
    "save_period": (250, 5000, 1000, None),
    "epsilon_span": (0.2, 0.4, 0.4, 0.4),
}
_NETWORK = {"kind": "network", "batch": (32, 32, 32, 64), "epsilon_drop": (0.97, 0.97, 0.97, 0.95)}
_KERNEL_EPSILON = {"epsilon_drop": (0.95, 0.9, 0.95, 0.93), "epsilon_span": (0.3, 0.4, 0.3, 0.4)}

PRESETS: dict[str, dict[str, Any]] = {
    "linear": {
        **_NETWORK,
        "degree": (1, 1, 2, 2),
        "learning_rate": 0.02,
        "rate_factor": 0.99,
        "rate_period": (250, 1000, 1000, 1000),
        "target_period": (20, 50, 50, 50),
        "epsilon_span": (0.5, 0.5, 0.5, 0.1),
    },
    "neural": {
        **_NETWORK,
        "hidden": ([32, 32], [64, 64], [32, 32], [256, 128]),
        "learning_rate": (0.00075, 0.0007, 0.00075, 0.0015),
        "rate_factor": (0.95, 0.95, 0.95, 0.99),
        "rate_period": (250, 1000, 1000, 1000),
        "target_period": (50, 200, 200, 100),
        "epsilon_span": (0.25, 0.3, 0.25, 0.1),
    },
    "tree": {**_PLUGGED_IN, "parameters": _TREE_SHAPE},
    "forest": _FOREST,
    "extra_trees": _FOREST,
    "svr": {
        **_REPLAY,
        "parameters": {"C": (3.0, 1.0, 2.0, 1.2)},
        "batch": (256, 64, 512, 128),
        "period": (1, 1, 1, 200),
        "epsilon_drop": 0.95,
        "epsilon_span": (0.3, 0.4, 0.3, 0.3),
    },
    "knn": {
        **_REPLAY,
        **_KERNEL_EPSILON,
        "parameters": {"n_neighbors": (7, 5, 7, 10), "weights": "distance"},
        "batch": (256, 64, 256, 128),
        "period": (1, 1, 1, 100),
    },
    "gp": {
        **_REPLAY,
        **_KERNEL_EPSILON,
        "parameters": {"length_scale": (0.5, 0.5, 0.08, 0.3)},
        "batch": (512, 64, 512, 128),
        "period": (10, 10, 10, 100),
        "epsilon_drop": (0.95, 0.9, 0.95, 0.9),
    },
    "online_gp": {
        "kind": "online_gp",
        **_KERNEL_EPSILON,
        "length_scale": (3.8, 6.1, 1.7, 2.4),
        "noise_deviation": (0.5, 0.5, 0.5, 0.3),
        "prior_mean": (-10, -200, 1, 0),
        # On the grids, the thesis's faulty novelty test admitted more points than there are
        # inputs. Corrected, its 0.085 and 0.045 admit a dozen, so these admit each input once.
        "tolerance": (1e-4, 1e-4, 0.05, 0.075),
    },
}

_TREE_GRID = ["parameters.max_depth", "parameters.min_samples_leaf"]
TUNED = {
    "linear": ["learning_rate", "target_period"],
    "neural": ["learning_rate", "target_period"],
    "tree": _TREE_GRID,
    "forest": _TREE_GRID,
    "extra_trees": _TREE_GRID,
    "svr": ["parameters.C"],
    "knn": ["parameters.n_neighbors"],
    "gp": ["parameters.length_scale"],
    "online_gp": ["length_scale", "tolerance"],
}


def preset(environment: Environment, model: str) -> dict[str, Any]:
    """A plugged-in regressor explores and refits as the tree does."""
    settings = _column(PRESETS.get(model, _PLUGGED_IN), list(TASKS).index(environment))
    return settings | {"name": model} if settings["kind"] == "fitted_q" else settings


def _column(table: Any, index: int) -> Any:
    if isinstance(table, dict):
        return {key: _column(value, index) for key, value in table.items()}
    return table[index] if isinstance(table, tuple) else table

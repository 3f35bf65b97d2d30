"""What a person can read of a linear model or a tree that has learnt CartPole."""

from dataclasses import dataclass
from typing import Any

import numpy as np

FEATURES = ("position", "velocity", "angle", "spin")
ACTIONS = ("left", "right")
# The state at rest, then each feature alone at +1 and at −1.
PROBES = np.vstack([np.zeros(4), np.kron(np.eye(4), [[1], [-1]])]) + 0.0  # No negative zeros.


@dataclass(frozen=True)
class Reading:
    probe_values: list[list[float]]  # (probes, actions)
    rows: list[dict[str, Any]]  # The terms of an equation, or the nodes of a tree.


def read_linear(model: Any) -> Reading:
    [(weights, biases)] = model.layers
    products = [factors for degree in model.monomials for factors in degree]
    terms = ["1", *("·".join(FEATURES[factor] for factor in factors) for factors in products)]
    rows = [
        {"term": term, **dict(zip(ACTIONS, by_action, strict=True))}
        for term, by_action in zip(terms, [biases.tolist(), *weights.tolist()], strict=True)
    ]
    return Reading(model.predict(PROBES).tolist(), rows)


def read_tree(model: Any) -> Reading:
    """The latest fit, without the saved ones that it is averaged with."""
    tree, inputs = model.latest.estimator.tree_, (*FEATURES, *ACTIONS)
    rows = []
    for node in range(tree.node_count):
        row = {"node": node, "value": float(tree.value[node, 0, 0])}
        split = {
            "feature": inputs[tree.feature[node]],
            "threshold": float(tree.threshold[node]),
            "at_most": int(tree.children_left[node]),
            "above": int(tree.children_right[node]),
        }
        rows.append(row | (split if tree.children_left[node] > 0 else dict.fromkeys(split)))
    return Reading(model.latest.predict(PROBES).tolist(), rows)

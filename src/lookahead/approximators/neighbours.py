"""Nearest-neighbour values, with each distance between states shared by all actions."""

import numba
import numpy as np

from lookahead.approximators.inputs import ACTION_GAP
from lookahead.arrays import Floats, Ints


def neighbour_values(
    inputs: Floats, targets: Floats, k: int, by_distance: bool, n_actions: int, states: Floats
) -> Floats:
    """The mean target of the k nearest inputs. inputs: (features + actions, stored)."""
    squares, nearest = _nearest(inputs, np.ascontiguousarray(states, float), n_actions, k)
    if not by_distance:
        return targets[nearest].mean(axis=2)
    exact = squares == 0
    # An exact match outweighs every other neighbour.
    weights = np.where(exact.any(axis=2, keepdims=True), exact, 1 / np.sqrt(squares + exact))
    return (targets[nearest] * weights).sum(axis=2) / weights.sum(axis=2)


@numba.njit(cache=True)
def _nearest(inputs: Floats, states: Floats, n_actions: int, k: int) -> tuple[Floats, Ints]:
    """The squared distances and rows of the nearest inputs, each (states, actions, k)."""
    n_states, n_features = states.shape
    squares = np.full((n_states, n_actions, k), np.inf)
    nearest = np.zeros((n_states, n_actions, k), np.intp)
    apart = np.empty(inputs.shape[1])
    for state in range(n_states):
        apart[:] = 0
        for feature in range(n_features):
            for row in range(len(apart)):
                apart[row] += (inputs[feature, row] - states[state, feature]) ** 2
        for action in range(n_actions):
            heap, rows = squares[state, action], nearest[state, action]
            for row in range(len(apart)):
                square = apart[row] + ACTION_GAP * (1 - inputs[n_features + action, row])
                if square < heap[0]:
                    _replace_farthest(heap, rows, square, row)
    return squares, nearest


@numba.njit(inline="always")
def _replace_farthest(heap: Floats, rows: Ints, square: float, row: int) -> None:
    """Sift down a max-heap, which settles the ties of one-hot states as scikit-learn does."""
    place = 0
    while 2 * place + 1 < len(heap):
        child = 2 * place + 1
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= square:
            break
        heap[place], rows[place] = heap[child], rows[child]
        place = child
    heap[place], rows[place] = square, row

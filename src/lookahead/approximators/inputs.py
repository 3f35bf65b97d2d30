"""What a regressor sees: a state joined to a one-hot action."""

import numpy as np
from numpy.typing import DTypeLike

from lookahead.arrays import Floats, Ints

ACTION_GAP = 2.0  # The squared distance between two one-hot actions.


def join(states: Floats, actions: Ints, n_actions: int, dtype: DTypeLike = float) -> Floats:
    """(states, features + actions)."""
    inputs = np.zeros((len(states), states.shape[1] + n_actions), dtype)
    inputs[:, :-n_actions] = states
    inputs[np.arange(len(states)), states.shape[1] + actions] = 1
    return inputs


def join_every_action(states: Floats, n_actions: int, dtype: DTypeLike = float) -> Floats:
    """(states × actions, features + actions), with each state's rows together."""
    inputs = np.empty((len(states), n_actions, states.shape[1] + n_actions), dtype)
    inputs[:, :, :-n_actions] = states[:, None]
    inputs[:, :, -n_actions:] = np.eye(n_actions)
    return inputs.reshape(-1, inputs.shape[2])

"""Q-functions that are sums of Gaussian kernels: support vectors and the batch Gaussian process."""

from dataclasses import dataclass

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from lookahead.approximators.inputs import ACTION_GAP
from lookahead.arrays import Floats

BLOCK = 2**16  # Kernel values worked out at once: they fit in a core's cache.
LOWEST_EXPONENT = -700.0  # Below this, exp takes a slow path to say zero.


class _UnscoredGP(GaussianProcessRegressor):
    def log_marginal_likelihood(self, *_: object, **__: object) -> float:
        """Fitting factorises the kernel matrix a second time for this, and nothing reads it."""
        return np.nan


def fixed_gp(length_scale: float = 1.0, noise: float = 1e-10) -> GaussianProcessRegressor:
    """A Gaussian process with zero mean, whose kernel is not tuned."""
    return _UnscoredGP(RBF(length_scale, "fixed"), alpha=noise, optimizer=None)


@dataclass(frozen=True)
class KernelSum:
    """x ↦ bias + Σᵢ weightᵢ exp(−γ‖x − centreᵢ‖²), for every action at once.

    The kernel is a factor for the states times one for the actions. The second is folded into
    the weights, so one kernel matrix over states serves all actions.
    """

    centres: Floats  # (features + 2, centres): [s, ‖s‖², 1] @ this is −γ‖s − centre‖².
    weights: Floats  # (centres, actions)
    bias: float

    @staticmethod
    def of(inputs: Floats, weights: Floats, bias: float, gamma: float, n_actions: int) -> KernelSum:
        states, one_hot = inputs[:, :-n_actions], inputs[:, -n_actions:]
        centres = np.vstack([2 * states.T, -np.ones(len(states)), -(states**2).sum(axis=1)])
        by_action = np.where(one_hot, 1, np.exp(-gamma * ACTION_GAP))
        return KernelSum(gamma * centres, weights[:, None] * by_action, bias)

    def __call__(self, states: Floats) -> Floats:
        lifted = np.ones((len(states), len(self.centres)))
        lifted[:, :-2], lifted[:, -2] = states, np.vecdot(states, states)
        values = np.empty((len(states), self.weights.shape[1]))
        rows = max(16, BLOCK // max(1, len(self.weights)))
        for start in range(0, len(states), rows):
            exponents = lifted[start : start + rows] @ self.centres
            np.maximum(exponents, LOWEST_EXPONENT, out=exponents)
            values[start : start + rows] = np.exp(exponents, out=exponents) @ self.weights
        return values + self.bias

"""The sparse online Gaussian process of Csató and Opper (2002), and Q-learning with it."""

import numpy as np
from scipy.linalg.blas import dger
from scipy.spatial.distance import cdist

from lookahead.approximators.inputs import join, join_every_action
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import OnlineGPSettings
from lookahead.arrays import Floats


class SparseGP:
    """With k the kernel between x and the basis, x has mean prior + αᵀk and variance 1 + kᵀCk.

    P is the inverse of the basis's own kernel matrix.
    """

    def __init__(self, settings: OnlineGPSettings, width: int) -> None:
        self._settings = settings
        self.basis: Floats = np.empty((0, width))
        self._alpha: Floats = np.empty(0)
        self._c: Floats = np.empty((0, 0))
        self._p: Floats = np.empty((0, 0))

    def mean(self, inputs: Floats) -> Floats:
        return self._settings.prior_mean + self._kernel(inputs) @ self._alpha

    def variance(self, inputs: Floats) -> Floats:
        k = self._kernel(inputs)
        return np.maximum(1 + np.vecdot(k @ self._c, k), 0)

    def update(self, x: Floats, target: float) -> None:
        """x: (1, width)."""
        k = self._kernel(x)[0]
        ck, projection = self._c @ k, self._p @ k
        r = -1 / (self._settings.noise_deviation**2 + 1 + k @ ck)
        q = -r * (target - self._settings.prior_mean - k @ self._alpha)
        novelty = 1 - k @ projection
        if novelty > self._settings.tolerance:
            s, eta = np.append(ck, 1), 1.0
            self.basis, self._alpha = np.vstack([self.basis, x]), np.append(self._alpha, 0)
            self._c = np.pad(self._c, (0, 1))
            self._p = _add_outer(np.pad(self._p, (0, 1)), 1 / novelty, np.append(projection, -1))
        else:  # The basis nearly spans x, and learns from its projection.
            s, eta = ck + projection, 1 / (1 + novelty * r)
        self._alpha += eta * q * s
        self._c = _add_outer(self._c, eta * r, s)
        if len(self.basis) > self._settings.basis_limit:
            self._drop(int(np.argmin(self._alpha**2 / (self._p.diagonal() + self._c.diagonal()))))

    def _drop(self, i: int) -> None:
        """Remove a basis point, leaving what it knew with the others."""
        rest = np.arange(len(self.basis)) != i
        p, p_ii = self._p[i, rest], self._p[i, i]
        u, u_ii = p + self._c[i, rest], p_ii + self._c[i, i]
        self.basis, self._alpha = self.basis[rest], self._alpha[rest] - self._alpha[i] * u / u_ii
        self._c = _add_outer(_add_outer(self._c[np.ix_(rest, rest)], 1 / p_ii, p), -1 / u_ii, u)
        self._p = _add_outer(self._p[np.ix_(rest, rest)], -1 / p_ii, p)

    def _kernel(self, inputs: Floats) -> Floats:
        squares = cdist(inputs, self.basis, "sqeuclidean")
        return np.exp(squares / (-2 * self._settings.length_scale**2))


def _add_outer(symmetric: Floats, scale: float, vector: Floats) -> Floats:
    """symmetric + scale · vector vectorᵀ, in place. BLAS wants columns, hence the transposes."""
    return dger(scale, vector, vector, a=symmetric.T, overwrite_a=True).T


class OnlineGP:
    """Q-learning with one update of a sparse Gaussian process for each transition."""

    ready = True

    def __init__(self, settings: OnlineGPSettings, n_features: int, n_actions: int) -> None:
        self._settings, self._n_actions = settings, n_actions
        self._gp = SparseGP(settings, n_features + n_actions)

    def learn(self, step: Transitions) -> None:
        settings = self._settings
        spread = self.deviations(step.next_states) ** 2 + settings.noise_deviation**2
        hoped = self.predict(step.next_states) + settings.target_bonus * spread
        target = step.targets(hoped, settings.discount)[0]
        self._gp.update(join(step.states, step.actions, self._n_actions), target)

    def predict(self, states: Floats) -> Floats:
        return self._gp.mean(join_every_action(states, self._n_actions)).reshape(len(states), -1)

    def deviations(self, states: Floats) -> Floats:
        variances = self._gp.variance(join_every_action(states, self._n_actions))
        return np.sqrt(variances).reshape(len(states), -1)

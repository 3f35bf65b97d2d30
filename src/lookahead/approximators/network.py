"""Linear and neural Q-functions, trained as deep Q-networks."""

from itertools import combinations_with_replacement, pairwise

import numpy as np
import torch
from torch import Tensor

from lookahead.approximators.protocol import Transitions
from lookahead.approximators.replay import Replay
from lookahead.approximators.settings import NetworkSettings
from lookahead.arrays import Floats

ADAM_EPSILON = 1e-3

Layers = list[tuple[Tensor, Tensor]]  # Weights, (inputs, outputs), and biases, (outputs,).


class QNetwork:
    """One output for each action, from the state's polynomial features."""

    ready = True

    def __init__(
        self, settings: NetworkSettings, n_features: int, n_actions: int, seed: int
    ) -> None:
        self._settings = settings
        # For each degree, which features each monomial multiplies: (monomials, degree).
        self.monomials = [
            np.array(list(combinations_with_replacement(range(n_features), degree)))
            for degree in range(1, settings.degree + 1)
        ]
        self._random = np.random.default_rng(seed)
        widths = [sum(map(len, self.monomials)), *settings.hidden, n_actions]
        self.layers = [self._new_layer(*shape) for shape in pairwise(widths)]
        self._target = _frozen(self.layers)
        self._adam = torch.optim.Adam(
            [tensor for layer in self.layers for tensor in layer],
            settings.learning_rate,
            eps=ADAM_EPSILON,
            fused=True,
        )
        self._replay = Replay()
        self._updates = 0

    def learn(self, step: Transitions) -> None:
        settings = self._settings
        self._replay.add(
            step._replace(
                states=self._expand(step.states), next_states=self._expand(step.next_states)
            )
        )
        if len(self._replay) < settings.batch:
            return
        rows = self._random.integers(len(self._replay), size=settings.batch)
        self._descend(self._replay.stored.take(rows))
        self._updates += 1
        if self._updates % settings.target_period == 0:
            self._target = _frozen(self.layers)
        if self._updates % settings.rate_period == 0:
            self._adam.param_groups[0]["lr"] *= settings.rate_factor

    def predict(self, states: Floats) -> Floats:
        with torch.no_grad():
            return _forward(self.layers, self._expand(states)).numpy()

    def _descend(self, batch: Transitions) -> None:
        next_values = _forward(self._target, batch.next_states).numpy()
        targets = batch.targets(next_values, self._settings.discount).astype(np.float32)
        taken = _forward(self.layers, batch.states).gather(1, torch.tensor(batch.actions[:, None]))
        self._adam.zero_grad()
        torch.nn.functional.mse_loss(taken, torch.from_numpy(targets[:, None])).backward()
        self._adam.step()

    def _expand(self, states: Floats) -> Floats:
        products = [states[:, factors].prod(axis=2) for factors in self.monomials[1:]]
        return np.concatenate([states, *products], axis=1, dtype=np.float32)

    def _new_layer(self, inputs: int, outputs: int) -> tuple[Tensor, Tensor]:
        """Drawn as torch.nn.Linear draws them, but from this model's own generator."""
        drawn = self._random.uniform(-1, 1, (inputs + 1, outputs)).astype(np.float32) / inputs**0.5
        return torch.tensor(drawn[1:]).requires_grad_(), torch.tensor(drawn[0]).requires_grad_()


def _forward(layers: Layers, features: Floats) -> Tensor:
    signal = torch.from_numpy(features)
    for weights, biases in layers[:-1]:
        signal = torch.addmm(biases, signal, weights).relu_()
    weights, biases = layers[-1]
    return torch.addmm(biases, signal, weights)


def _frozen(layers: Layers) -> Layers:
    return [(weights.detach().clone(), biases.detach().clone()) for weights, biases in layers]

"""The fixed-horizon planner: one head for every number of steps left."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import silu

from lookahead import storage
from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints, Weights
from lookahead.pupils.protocol import PupilModel

Network = dict[str, Tensor]
ADVANTAGE_UNIT = 0.005  # What one point of an exercise's score adds to the target's mean chance.


def features(network: Network, states: Tensor) -> Tensor:
    """The few standardised abilities that matter, kept to the range that the log has seen."""
    seen = torch.addmm(network["shift"], states, network["lens"])
    return seen.clamp_(network["lowest"], network["highest"])


def hidden_layers(network: Network, part: str, inputs: Tensor) -> Tensor:
    """Smooth, because what an exercise is worth is in the slope of the value."""
    for layer in ("first", "second"):
        inputs = silu(
            torch.addmm(network[f"{part}.{layer}_bias"], inputs, network[f"{part}.{layer}"])
        )
    return inputs


def pupil_vectors(network: Network, seen: Tensor) -> Tensor:
    """φ, (pupils, heads, width). With h steps left, an exercise's advantage is φ[h - 1] · ψ."""
    heads = network["pupil.out"]
    return (hidden_layers(network, "pupil", seen) @ heads.flatten(1)).unflatten(1, heads.shape[1:])


@dataclass(frozen=True)
class Planner:
    """Serves the exercise that is worth most over the next min(horizon, steps left) steps."""

    model: PupilModel
    weights: Weights  # The network, "nudges" that end each φ, "exercises" (ψ), their "last_resort".
    horizon: int

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        network = self._network
        vectors = pupil_vectors(network, features(network, torch.tensor(states)))
        head = np.minimum(steps_left, min(self.horizon, vectors.shape[1])) - 1
        penalty, exercises = network["last_resort"], network["exercises"]
        is_free_of_limits = len(mask.exercises) == len(exercises)
        if is_free_of_limits and len(self._favoured) >= mask.served.shape[1] + top:
            mask = Mask(self._favoured, mask.served)  # No last resort could win.
        if len(mask.exercises) < len(exercises):
            listed = torch.tensor(mask.exercises)
            penalty, exercises = penalty[listed], exercises.index_select(0, listed)
        own = torch.hstack([vectors[np.arange(len(head)), head], network["nudges"][head]])
        scores = torch.addmm(penalty, own, exercises.T)
        return mask.best(scores.numpy(), top)

    def save(self, stem: Path) -> None:
        storage.save(stem, self.weights, {"horizon": self.horizon})

    @staticmethod
    def load(stem: Path, model: PupilModel) -> Planner:
        weights, about = storage.load(stem)
        return Planner(model, weights, **about)

    @cached_property
    def _favoured(self) -> Ints:
        return np.flatnonzero(self.weights["last_resort"] == 0)

    @cached_property
    def _network(self) -> Network:
        return {name: torch.tensor(weight) for name, weight in self.weights.items()}

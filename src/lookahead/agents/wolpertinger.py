"""Wolpertinger (Dulac-Arnold et al., 2015): the critic picks among the exercises whose embeddings
lie nearest to the actor's output."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from lookahead import storage
from lookahead.agents.neighbours import nearest
from lookahead.agents.protocol import Agent, Mask
from lookahead.agents.rules import TargetFirst
from lookahead.arrays import Bools, Floats, Ints
from lookahead.experience.horizons import clock
from lookahead.experience.scaler import Scaler
from lookahead.pupils.kt import KT


class _Shelf(NamedTuple):
    """What is worked out once for a list of exercises."""

    exercises: Ints
    embedding: Floats  # (m, width)
    inflow: Floats  # (m, hidden): each exercise's part of the critic's first layer.
    most_inflow: Floats  # (hidden,)


@dataclass
class Wolpertinger:
    model: KT
    scaler: Scaler
    actor: list[Floats]  # Weight (inputs, outputs) and bias (1, outputs) of each of three layers.
    critic: list[Floats]
    share: float  # Of the listed exercises, how many are neighbours.
    counts_down_from: int | None = None  # The horizon, if the networks see the steps left.
    _shelf: _Shelf | None = field(default=None, init=False, repr=False)

    def choose(self, states: Floats, mask: Mask, steps_left: Ints, top: int = 1) -> Ints:
        scores = np.full((len(states), len(mask.exercises)), -np.inf, dtype=np.float32)
        if scores.size:
            shelf, seen = self._shelf_of(mask.exercises), self._seen(states, steps_left)
            # Rounded first, since 0.07 × 100 is a little over 7.
            k = max(top, math.ceil(round(self.share * len(mask.exercises), 6)))
            # Enough are fetched for k to remain without those that the pupil has had.
            near = nearest(shelf.embedding, self._act(seen), k + mask.served.shape[1])
            free = np.ones(scores.shape, dtype=np.bool_)
            free[mask.served_cells()] = False
            from_state = seen @ self.critic[0][: seen.shape[1]] + self.critic[1]
            first_layer = from_state, shelf.inflow, shelf.most_inflow
            _score_neighbours(scores, near, free, k, *first_layer, *self.critic[2:5])
        return mask.best(scores, top)

    def as_tutor(self, target: Ints) -> Agent:
        """As in Task 2, the thesis's own agents keep to the target. The mended one need not."""
        return self if self.counts_down_from else TargetFirst(self, target)

    def _seen(self, states: Floats, steps_left: Ints) -> Floats:
        seen = self.scaler(states)
        if horizon := self.counts_down_from:
            seen = np.column_stack([seen, clock(np.minimum(steps_left, horizon), horizon)])
        return seen.astype(np.float32)

    def _act(self, seen: Floats) -> Floats:
        for weight, bias in zip(self.actor[::2], self.actor[1::2], strict=True):
            seen = np.maximum(seen @ weight + bias, 0)
        return seen

    def _shelf_of(self, exercises: Ints) -> _Shelf:
        if self._shelf is None or not np.array_equal(self._shelf.exercises, exercises):
            embedding = self.model.embedding[exercises].astype(np.float32, copy=False)
            inflow = embedding @ self.critic[0][-embedding.shape[1] :]
            self._shelf = _Shelf(exercises.copy(), embedding, inflow, inflow.max(axis=0))
        return self._shelf

    def save(self, stem: Path) -> None:
        networks = {"actor": self.actor, "critic": self.critic}
        layers = {f"{name}.{i}": a for name, net in networks.items() for i, a in enumerate(net)}
        about = {"share": self.share, "counts_down_from": self.counts_down_from}
        storage.save(stem, layers | self.scaler._asdict(), about)

    @staticmethod
    def load(stem: Path, kt: KT) -> Wolpertinger:
        arrays, about = storage.load(stem)
        actor, critic = ([arrays[f"{name}.{i}"] for i in range(6)] for name in ("actor", "critic"))
        return Wolpertinger(kt, Scaler(arrays["mean"], arrays["spread"]), actor, critic, **about)


@njit(cache=True, fastmath={"reassoc", "contract", "nsz"})
def _score_neighbours(
    scores: Floats,
    near: Ints,
    free: Bools,
    k: int,
    from_state: Floats,
    inflow: Floats,
    most_inflow: Floats,
    second_weight: Floats,
    second_bias: Floats,
    last_weight: Floats,
) -> None:
    """Write Q, less its constant, for each pupil's first k free neighbours."""
    zero = np.float32(0)
    for pupil in range(len(scores)):
        places = near[pupil][free[pupil][near[pupil]]][:k]
        # A unit that no exercise can switch on for this pupil adds nothing to the next layer.
        live = np.flatnonzero(from_state[pupil] + most_inflow > 0).astype(np.uint32)
        own = from_state[pupil][live]
        first = np.empty((len(places), len(live)), dtype=np.float32)
        for row, place in enumerate(places):
            for unit in range(len(live)):
                first[row, unit] = max(own[unit] + inflow[place, live[unit]], zero)
        second = first @ second_weight[live]
        for row, place in enumerate(places):
            value = zero
            for unit in range(len(last_weight)):
                value += max(second[row, unit] + second_bias[0, unit], zero) * last_weight[unit, 0]
            scores[pupil, place] = value

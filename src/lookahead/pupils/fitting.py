"""Fitting by gradient: priors and bounds, batches of pupils, and early stopping."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.progress import progress
from lookahead.pupils.ease import Ease

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT_ANSWERS = 100_000
MOST_ANSWERS_IN_AN_EPOCH = 1_000_000  # Each epoch of a larger log draws its own pupils.
PATIENCE = 2
WINDOW = 256  # Gradients reach this many answers back, which bounds memory for long histories.

kernel = njit(cache=True, fastmath=True, error_model="numpy")
inlined = njit(forceinline=True, fastmath=True, error_model="numpy")


@dataclass(frozen=True)
class Parameter:
    """An array to fit. Every field but `start` may be one number for all its entries."""

    start: Floats
    pace: float | Floats  # Adam's learning rate.
    spread: float | Floats = np.inf  # Of a normal prior around `centre`.
    lasso: float | Floats = 0.0  # Nats for each unit away from zero.
    low: float | Floats = -1e9
    high: float | Floats = 1e9
    centre: float | Floats = 0.0

    def for_a_refit(self, rng: np.random.Generator) -> Parameter:
        """With half the prior, as it has half the pupils, and around a draw from the prior.

        Refits then spread as the posterior does. Else they would agree wherever the log is silent.
        """
        centre = rng.normal(self.centre, np.nan_to_num(self.spread, posinf=0), self.start.shape)
        return replace(self, centre=centre, spread=np.sqrt(2) * self.spread)


def ease_parameters(ease: Ease) -> dict[str, Parameter]:
    return {
        "overall_ease": Parameter(np.array([ease.overall]), 0.01),
        "skill_ease": Parameter(ease.skill, 0.02, spread=1.0),
        "own_ease": Parameter(ease.own, 0.01, spread=ease.own_spread),
    }


def exercise_ease(weights: Weights, mix: csr_array) -> Floats:
    return weights["overall_ease"] + mix @ weights["skill_ease"] + weights["own_ease"]


def ease_slopes(slope: Floats, mix: csr_array) -> Weights:
    """Share the slope of each exercise's ease among the parts that `exercise_ease` adds."""
    return {"overall_ease": slope.sum(keepdims=True), "skill_ease": slope @ mix, "own_ease": slope}


def link_layout(log: Log, mix: csr_array, linked: int) -> tuple[Floats, Floats]:
    """Which links between skills exist (skills, linked), and the scale of their noise (skills, 1).

    A gradient's noise grows as the root of the answers behind it, so a lasso must too.
    """
    answers = np.bincount(log.exercise, minlength=mix.shape[0]) @ mix
    to_another = 1 - np.eye(len(answers), min(linked, len(log.catalogue.skills)))
    return to_another, np.sqrt(answers + 100)[:, None]


def log_loss(chances: Floats, correct: Ints) -> float:
    given = np.where(correct, chances, 1 - chances).clip(1e-6)
    return float(-np.log(given).mean(dtype=np.float64))


def hold_out(log: Log, rng: np.random.Generator) -> tuple[Log, Log]:
    """Pupils to fit on, and pupils who say when to stop."""
    share = min(HELD_OUT_SHARE, MOST_HELD_OUT_ANSWERS / len(log))
    held, kept = np.split(rng.permutation(log.pupils), [max(1, round(share * log.pupils))])
    return log.of_pupils(np.sort(kept)), log.of_pupils(np.sort(held))


class EarlyStop:
    """Remembers the weights that predicted held-out pupils best."""

    def __init__(self) -> None:
        self.best: Weights = {}
        self._loss, self._waited = np.inf, 0

    def should_stop(self, loss: float, weights: Weights) -> bool:
        if not np.isfinite(loss):
            raise FloatingPointError("The fit diverged: its held-out loss is not finite.")
        self._waited = 0 if loss < self._loss - 1e-4 else self._waited + 1
        if loss < self._loss:
            self._loss, self.best = loss, {name: w.copy() for name, w in weights.items()}
        return self._waited >= PATIENCE


def climb(
    parameters: dict[str, Parameter],
    slopes: Callable[[Weights, Ints], Weights],
    log: Log,
    epochs: int,
    rng: np.random.Generator,
    held_out_loss: Callable[[Weights], float] | None = None,
    batches: int = 50,
) -> Weights:
    """Maximise the posterior by Adam, at a pace that falls to zero.

    `slopes(weights, pupils)` is the gradient of those pupils' log-likelihood.
    """
    weights = {name: np.array(p.start, dtype=np.float32) for name, p in parameters.items()}
    moments = {name: np.zeros((2, w.size), dtype=np.float32) for name, w in weights.items()}
    rules = {name: _rules(p) for name, p in parameters.items()}
    drawn = min(log.pupils, max(batches, log.pupils * MOST_ANSWERS_IN_AN_EPOCH // len(log)))
    batches = min(batches, drawn)
    to_whole_log = batches * log.pupils / drawn
    stop, step = EarlyStop(), 0
    for _ in progress(range(epochs), "epochs"):
        for pupils in np.array_split(rng.permutation(log.pupils)[:drawn], batches):
            step += 1
            ebb = 0.5 + 0.5 * np.cos(np.pi * step / (epochs * batches + 1))
            for name, slope in slopes(weights, pupils).items():
                flat = weights[name].ravel()
                _adam(flat, slope.ravel(), moments[name], rules[name], to_whole_log, step, ebb)
        if held_out_loss and stop.should_stop(held_out_loss(weights), weights):
            break
    return stop.best or weights


def _rules(p: Parameter) -> Floats:
    """(6, 1) if the same rules hold for every entry, else (6, entries)."""
    rules = np.broadcast_arrays(p.pace, 1 / np.square(p.spread), p.lasso, p.low, p.high, p.centre)
    shape = p.start.shape if rules[0].ndim else ()
    return np.stack([np.broadcast_to(rule, shape).ravel() for rule in rules], dtype=np.float32)


@kernel
def _adam(
    weight: Floats,
    slope: Floats,
    moments: Floats,
    rules: Floats,
    to_whole_log: float,
    step: int,
    ebb: float,
) -> None:
    mean, square = moments[0], moments[1]
    unbias_mean, unbias_square = 1 / (1 - 0.9**step), 1 / (1 - 0.99**step)
    shared = rules.shape[1] == 1
    for i in range(len(weight)):
        r = 0 if shared else i
        uphill = to_whole_log * slope[i] - rules[1, r] * (weight[i] - rules[5, r])
        mean[i] += 0.1 * (uphill - mean[i])
        square[i] += 0.01 * (uphill * uphill - square[i])
        pace = ebb * rules[0, r] / (np.sqrt(square[i] * unbias_square) + 1.0)
        moved = weight[i] + pace * mean[i] * unbias_mean
        shrunk = np.sign(moved) * max(abs(moved) - pace * rules[2, r], 0.0)
        weight[i] = min(max(shrunk, rules[3, r]), rules[4, r])

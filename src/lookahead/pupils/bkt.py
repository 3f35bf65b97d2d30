"""Bayesian knowledge tracing with forgetting, and an ease for each exercise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.pupils import fitting
from lookahead.pupils.ease import fit_ease, sigmoid, skill_mix
from lookahead.pupils.fitting import Parameter, inlined, kernel
from lookahead.pupils.protocol import NO_ROWS, Replay
from lookahead.pupils.settings import BKTSettings

KNOWN_AT_FIRST, LEARN, FORGET = range(3)
GUESS, SURE = range(2)
LEAST_ADVANTAGE, MOST_LOGIT = 0.05, 4.6  # Knowing always helps; guess and slip stay in 1 to 99%.


@dataclass(frozen=True)
class BKT:
    """A state holds the probability that each skill is known.

    An exercise with several skills tests one of them, at random, and practises that one.
    """

    rates: Floats  # (3, skills)
    right: Floats  # (2, exercises): the chance of a right answer without and with the skill.
    starts: Ints  # Exercise j has the skills ids[starts[j]:starts[j + 1]].
    ids: Ints

    def start(self, pupils: int) -> Floats:
        return np.tile(self.rates[KNOWN_AT_FIRST], (pupils, 1))

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        out = np.empty((len(states), exercises.shape[-1]), dtype=np.float32)
        _chances(self._arrays, states, np.atleast_2d(exercises).astype(np.int32, order="C"), out)
        return out

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        after = states.copy()
        _update(self._arrays, after, exercise.astype(np.int32), correct.astype(np.uint8))
        return after

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        replay = Replay(np.empty(len(log), dtype=np.float32), self.start(len(rows)))
        _replay(self._arrays, log.columns, np.append(rows, -1), *replay)
        return replay

    def save(self, folder: Path) -> None:
        storage.save(folder / "bkt", vars(self), {})

    @staticmethod
    def load(folder: Path) -> "BKT":
        return BKT(**storage.load(folder / "bkt")[0])

    @property
    def _arrays(self) -> tuple:
        return self.rates, self.right, self.starts, self.ids


def fit_bkt(log: Log, settings: BKTSettings, rng: np.random.Generator) -> BKT:
    mix = skill_mix(log.catalogue)
    parameters = fitting.ease_parameters(fit_ease(log, mix)) | {
        "all_rates": Parameter(np.array([[0.0], [-2.5], [-4.0]]), 0.05),
        "rates": Parameter(np.zeros((3, mix.shape[1])), 0.05, spread=1.0),
        "all_advantage": Parameter(np.ones(1), 0.02, low=LEAST_ADVANTAGE),
        "advantage": Parameter(np.zeros(mix.shape[1]), 0.02, spread=0.4),
    }
    signs = np.array([[-1], [1]], dtype=np.float32)

    def model(weights: Weights) -> BKT:
        advantage = (weights["all_advantage"] + mix @ weights["advantage"]).clip(LEAST_ADVANTAGE)
        logits = fitting.exercise_ease(weights, mix) + signs * advantage
        rates = sigmoid((weights["all_rates"] + weights["rates"]).clip(-9, 9))
        rates[[LEARN, FORGET]] /= 2  # Else a right answer could lower the next chance.
        return BKT(rates, sigmoid(logits.clip(-MOST_LOGIT, MOST_LOGIT)), mix.indptr, mix.indices)

    def slopes(weights: Weights, pupils: Ints) -> Weights:
        bkt = model(weights)
        rates, right = log_likelihood_slopes(bkt, log, pupils)
        rates *= bkt.rates * (1 - sigmoid(weights["all_rates"] + weights["rates"]))
        right *= bkt.right * (1 - bkt.right)
        advantage = right[SURE] - right[GUESS]
        return fitting.ease_slopes(right.sum(axis=0), mix) | {
            "all_rates": rates.sum(axis=1),
            "rates": rates,
            "all_advantage": advantage.sum(keepdims=True),
            "advantage": advantage @ mix,
        }

    return model(fitting.climb(parameters, slopes, log, settings.epochs, rng))


def log_likelihood_slopes(bkt: BKT, log: Log, pupils: Ints) -> tuple[Floats, Floats]:
    slopes = np.zeros_like(bkt.rates), np.zeros_like(bkt.right)
    _slopes(bkt._arrays, log.columns, pupils, *slopes)
    return slopes


@inlined
def _chance(bkt: tuple, known: Floats, j: int) -> float:
    _, right, starts, ids = bkt
    total = 0.0
    for slot in range(starts[j], starts[j + 1]):
        total += known[ids[slot]]
    return right[GUESS, j] + (right[SURE, j] - right[GUESS, j]) * total / (
        starts[j + 1] - starts[j]
    )


@inlined
def _answer(bkt: tuple, known: Floats, j: int, correct: int) -> float:
    """Bayes' rule and then one practice, in place. Returns the chance of a right answer."""
    rates, right, starts, ids = bkt
    chance, share = _chance(bkt, known, j), 1 / (starts[j + 1] - starts[j])
    news = share * (right[SURE, j] - right[GUESS, j]) / (chance + correct - 1)
    for slot in range(starts[j], starts[j + 1]):
        k = ids[slot]
        believed = known[k] + news * known[k] * (1 - known[k])
        change = rates[LEARN, k] * (1 - believed) - rates[FORGET, k] * believed
        known[k] = believed + share * change
    return chance


@kernel
def _chances(bkt: tuple, states: Floats, exercises: Ints, out: Floats) -> None:
    for pupil in range(len(states)):
        known, row = states[pupil], exercises[min(pupil, len(exercises) - 1)]
        for place in range(len(row)):
            out[pupil, place] = _chance(bkt, known, row[place])


@kernel
def _update(bkt: tuple, states: Floats, exercise: Ints, correct: Ints) -> None:
    for pupil in range(len(states)):
        _answer(bkt, states[pupil], exercise[pupil], correct[pupil])


@kernel
def _replay(bkt: tuple, log: tuple, rows: Ints, out: Floats, kept: Floats) -> None:
    bounds, exercise, correct, _ = log
    wanted = 0
    for pupil in range(len(bounds) - 1):
        known = bkt[0][KNOWN_AT_FIRST].copy()
        for row in range(bounds[pupil], bounds[pupil + 1]):
            if row == rows[wanted]:
                for k in range(len(known)):
                    kept[wanted, k] = known[k]
                wanted += 1
            out[row] = _answer(bkt, known, exercise[row], correct[row])


@kernel
def _slopes(bkt: tuple, log: tuple, pupils: Ints, by_rates: Floats, by_right: Floats) -> None:
    rates, right, starts, ids = bkt
    bounds, exercise, correct, _ = log
    for pupil in pupils:
        first, last = bounds[pupil], bounds[pupil + 1]
        known, by_known = rates[KNOWN_AT_FIRST].copy(), np.zeros(rates.shape[1])
        tape = []  # What each answer's skills were before it, to be undone in reverse.
        for row in range(first, last):
            for slot in range(starts[exercise[row]], starts[exercise[row] + 1]):
                tape.append(known[ids[slot]])
            _answer(bkt, known, exercise[row], correct[row])
        for row in range(last - 1, first - 1, -1):
            j = exercise[row]
            for slot in range(starts[j + 1] - 1, starts[j] - 1, -1):
                known[ids[slot]] = tape.pop()
            chance, share = _chance(bkt, known, j), 1 / (starts[j + 1] - starts[j])
            advantage, odds = right[SURE, j] - right[GUESS, j], 1 / (chance + correct[row] - 1)
            news, by_news, mean_known = share * advantage * odds, 0.0, 0.0
            for slot in range(starts[j], starts[j + 1]):
                k = ids[slot]
                believed = known[k] + news * known[k] * (1 - known[k])
                by_rates[LEARN, k] += by_known[k] * share * (1 - believed)
                by_rates[FORGET, k] -= by_known[k] * share * believed
                by_believed = by_known[k] * (1 - share * (rates[LEARN, k] + rates[FORGET, k]))
                by_news += by_believed * known[k] * (1 - known[k])
                by_known[k] = by_believed * (1 + news * (1 - 2 * known[k]))
                mean_known += share * known[k]
            by_chance = odds * (1 - by_news * news)
            by_advantage = by_chance * mean_known + by_news * share * odds
            by_right[SURE, j] += by_advantage
            by_right[GUESS, j] += by_chance - by_advantage
            for slot in range(starts[j], starts[j + 1]):
                by_known[ids[slot]] += by_chance * advantage * share
        for k in range(len(known)):
            by_rates[KNOWN_AT_FIRST, k] += by_known[k]

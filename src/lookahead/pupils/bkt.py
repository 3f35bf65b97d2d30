"""Bayesian knowledge tracing with forgetting: each skill is known or not, and may click.

Beyond the classic model, exercises differ in ease and in how well they teach, pupils differ in
talent, and a skill may wait on others. Without those it could see no difference between policies.
"""

from types import ModuleType
from typing import ClassVar

import numpy as np

from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.pupils import bkt_kernels as k
from lookahead.pupils import fitting
from lookahead.pupils.ease import Skills, fit_ease, sigmoid, skill_mix
from lookahead.pupils.fitting import Parameter
from lookahead.pupils.readable import ReadableModel
from lookahead.pupils.settings import BKTSettings

LEAST_ADVANTAGE, MOST_LOGIT = 0.05, 4.6  # Knowing always helps; guess and slip stay in 1 to 99%.
PACE_KNOTS, PACE_REACH = np.linspace(-2.1, 2.8, 8, dtype=np.float32), 0.7
HIGHEST_RATES = np.array([[1], [0.8], [0.2]], dtype=np.float32)  # Learn + forget stays below 1.


class BKT(ReadableModel):
    family = "bkt"
    kernels: ClassVar[ModuleType] = k
    add_slopes = k.add_slopes

    @property
    def ease(self) -> Floats:
        return self.arrays.by_exercise[[k.UNKNOWN, k.KNOWN]].mean(axis=0)

    @property
    def needs(self) -> Floats:
        return self.arrays.needs

    @property
    def teaches(self) -> Floats:
        return np.zeros_like(self.needs)

    def lens(self, mixes: Floats) -> Floats:
        lens = np.pad(mixes, ((0, 2), (0, 1)))
        lens[k.TALENT, -1] = 1
        return lens

    def start(self, pupils: int) -> Floats:
        return np.tile(np.pad(self.arrays.by_skill[k.KNOWN_AT_FIRST], (0, 2)), (pupils, 1))


def fit_bkt(log: Log, settings: BKTSettings, linked: int, rng: np.random.Generator) -> BKT:
    mix = skill_mix(log.catalogue)
    to_another, root_answers = fitting.link_layout(log, mix, linked)
    parameters = fitting.ease_parameters(fit_ease(log, mix)) | {
        "all_advantage": Parameter(np.ones(1), 0.02, low=LEAST_ADVANTAGE),
        "advantage": Parameter(np.zeros(mix.shape[1]), 0.02, spread=0.4),
        "own_advantage": Parameter(np.zeros(mix.shape[0]), 0.01, spread=0.15),
        "pace": Parameter(0 * PACE_KNOTS, 0.03, spread=0.5),
        "all_rates": Parameter(np.array([[-0.5], [-0.5], [-4.0]]), 0.05),
        "rates": Parameter(np.zeros((3, mix.shape[1])), 0.04, spread=np.array([[1], [0.5], [0.7]])),
        "shared": Parameter(
            np.array([0.2, 0.001, 0.5]),
            np.array([0.01, 2e-4, 0.02]),
            low=0,
            high=np.array([2, 0.1, 1]),
        ),
        "needs": Parameter(
            0 * to_another, 0.015 * to_another, np.inf, 0.03 * root_answers, 0, 0.98
        ),
        "tells": Parameter(0 * to_another, 0.015 * to_another, np.inf, 0.03 * root_answers, 0, 1),
    }

    def model(weights: Weights) -> BKT:
        advantage = weights["all_advantage"] + mix @ weights["advantage"] + weights["own_advantage"]
        advantage, ease = advantage.clip(LEAST_ADVANTAGE), fitting.exercise_ease(weights, mix)
        logits = np.clip([ease - advantage, ease + advantage], -MOST_LOGIT, MOST_LOGIT)
        by_exercise = np.vstack([logits, sigmoid(weights["pace"] @ _bumps(ease) - 1)])
        by_skill = HIGHEST_RATES * sigmoid((weights["all_rates"] + weights["rates"]).clip(-9, 9))
        arrays = k.Arrays(
            by_exercise, by_skill, weights["shared"], weights["needs"], weights["tells"]
        )
        return BKT(arrays, Skills(mix.indptr, mix.indices))

    def slopes(weights: Weights, pupils: Ints) -> Weights:
        bkt = model(weights)
        by = bkt.log_likelihood_slopes(log, pupils)
        (unknown, known, by_pace), pace = by.by_exercise, bkt.arrays.by_exercise[k.PACE]
        rates = by.by_skill * bkt.arrays.by_skill * (1 - bkt.arrays.by_skill / HIGHEST_RATES)
        return fitting.ease_slopes(unknown + known, mix) | {
            "all_advantage": (known - unknown).sum(keepdims=True),
            "advantage": (known - unknown) @ mix,
            "own_advantage": known - unknown,
            "pace": _bumps(bkt.ease) @ (by_pace * pace * (1 - pace)),
            "all_rates": rates.sum(axis=1),
            "rates": rates,
            "shared": by.shared,
            "needs": by.needs,
            "tells": by.tells,
        }

    return model(fitting.climb(parameters, slopes, log, settings.epochs, rng))


def _bumps(ease: Floats) -> Floats:
    """(knots, exercises). Local bumps, so that what was seldom served is not extrapolated."""
    return np.exp(
        -0.5 * ((ease.clip(*PACE_KNOTS[[0, -1]]) - PACE_KNOTS[:, None]) / PACE_REACH) ** 2
    )

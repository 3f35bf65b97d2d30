"""Priors and bounds of the logistic model, and its fit."""

import numpy as np

from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.pupils import fitting
from lookahead.pupils import logistic_kernels as k
from lookahead.pupils.ease import Skills, fit_ease, skill_mix
from lookahead.pupils.fitting import Parameter
from lookahead.pupils.logistic import Logistic
from lookahead.pupils.settings import LogisticSettings

FLAT = np.inf
# Without the weak priors on the shape of learning, a few hundred pupils fit a narrow bump to noise
# among seldom-served exercises, and find a gain where there is none.
SHARED = {  # start, pace, the spread of a prior around the start, low, high
    k.GUESS: (0.08, 0.004, FLAT, 0.002, 0.4),
    k.SLIP: (0.02, 0.002, FLAT, 0.002, 0.25),
    k.TALENT_DOUBT: (0.4, 0.02, FLAT, 0.01, 4),
    k.FORM_STEP: (0.05, 0.005, FLAT, 0, 1.5),
    k.FORM_KEPT: (0.7, 0.01, FLAT, 0, 0.98),
    k.BUMP_CENTRE: (0.2, 0.04, 0.6, -4, 4),
    k.BUMP_NARROWNESS: (0.8, 0.04, 0.45, 0.05, 4),
    k.BUMP_FLOOR: (0.15, 0.015, 0.12, 0, 0.95),
    k.BUMP_PERSONAL: (1, 0.01, 0.05, 0, 1.3),
    k.BUMP_SKEW: (0, 0.025, 0.2, -0.8, 0.8),
    k.GATE_WIDTH: (0.6, 0.02, 0.25, 0.2, 3),
    k.ROOM: (0.7, 0.05, 1, -1, 6),
    k.ROOM_SLOPE: (0.3, 0.025, 0.5, 0, 4),
    k.TALENT_HELPS: (0, 0.03, 0.4, -2, 3),
    k.LUCK: (0.05, 0.01, FLAT, 0, 3),
    k.GATE_LUCK: (0.05, 0.02, FLAT, 0, 3),
    k.LEARNT_FADING: (0.002, 0.0003, FLAT, 0, 0.2),
    k.EVIDENCE_FADING: (0.002, 0.0003, FLAT, 0, 0.1),
    k.TALENT_FADING: (0.001, 0.0003, FLAT, 0, 0.1),
    k.LEARNT_FORGETTING: (0, 0.002, FLAT, 0, 1),
    k.EVIDENCE_FORGETTING: (0, 0.002, FLAT, 0, 1),
    k.FORM_FORGETTING: (0.3, 0.02, FLAT, 0, 3),
}
BY_SKILL = {  # What all skills share: start, pace, low, high. Then how far one skill may differ.
    k.DOUBT: (-1, 0.04, -2, 2, 0.5),
    # Few logged pupils meet a gate wide open, so a skill's rate is partly taken from the others.
    k.RATE: (-1.6, 0.04, -7, 0.3, 0.15),
    k.DRIFT: (0, 0.0001, -0.1, 0.1, 0.0002),
}
IN_LOGARITHMS = [k.DOUBT, k.RATE]
LINKS = {  # start, pace, spread, low, high, and the lasso for each root of the answers on a skill
    k.TELLS: (0, 0.01, 0.4, -1, 2, 0.15),
    k.TEACHES: (0, 0.002, 0.3, 0, 1, 1.5),
    k.NEEDS: (0, 0.03, FLAT, 0, 0.98, 0.06),
    k.OPENS_AT: (0.9, 0.05, 0.7, -3, 4, 0),
}
SHARPNESS_SPREAD = 0.25
BATCHES = 100  # In an epoch. With fewer steps the gates stop short, and gains are understated.


def fit_logistic(
    log: Log,
    settings: LogisticSettings,
    linked: int,
    rng: np.random.Generator,
    is_refit: bool = False,
) -> Logistic:
    mix = skill_mix(log.catalogue)
    skills = Skills(mix.indptr, mix.indices)
    parameters = fitting.ease_parameters(fit_ease(log, mix))
    for name, parameter in _parameters(*fitting.link_layout(log, mix, linked)).items():
        parameters[name] = parameter.for_a_refit(rng) if is_refit else parameter
    parameters["sharpness"] = Parameter(np.zeros(mix.shape[0]), 0.01, SHARPNESS_SPREAD, low=-0.9)

    def model(weights: Weights) -> Logistic:
        by_skill = weights["all_skills"] + weights["by_skill"]
        by_skill[IN_LOGARITHMS] = np.exp(by_skill[IN_LOGARITHMS])
        ease, sharpness = fitting.exercise_ease(weights, mix), 1 + weights["sharpness"]
        return Logistic(
            k.Arrays(ease, sharpness, weights["shared"], by_skill, weights["links"]), skills
        )

    def slopes(weights: Weights, pupils: Ints) -> Weights:
        logistic = model(weights)
        by = logistic.log_likelihood_slopes(log, pupils)._asdict()
        by["by_skill"][IN_LOGARITHMS] *= logistic.arrays.by_skill[IN_LOGARITHMS]
        all_skills = by["by_skill"].sum(axis=1)
        return fitting.ease_slopes(by.pop("ease"), mix) | by | {"all_skills": all_skills}

    return model(fitting.climb(parameters, slopes, log, settings.epochs, rng, batches=BATCHES))


def _parameters(to_another: Floats, root_answers: Floats) -> dict[str, Parameter]:
    start, pace, spread, low, high = _columns(SHARED)
    parameters = {"shared": Parameter(start, pace, spread, low=low, high=high, centre=start)}

    start, pace, low, high, differs = _columns(BY_SKILL)[..., None]
    parameters["all_skills"] = Parameter(start, pace, low=low, high=high)
    parameters["by_skill"] = Parameter(np.zeros((len(start), len(to_another))), pace / 2, differs)

    start, pace, spread, low, high, lasso = _columns(LINKS)[..., None, None]
    # The more skills might be linked, the more would seem so by chance.
    lasso *= max(1, to_another.shape[1] / 12)
    parameters["links"] = Parameter(
        start * to_another, pace * to_another, spread, lasso * root_answers, low, high, start
    )
    return parameters


def _columns(table: dict) -> Floats:
    return np.array([table[place] for place in range(len(table))]).T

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

SHARED = {  # start, pace, low, high
    k.GUESS: (0.05, 0.003, 0.002, 0.4),
    k.SLIP: (0.02, 0.002, 0.002, 0.25),
    k.LEAST_STEP: (0.2, 0.01, 0, 1.5),  # It scales the links, so more would undo their lasso.
    k.SETTLING: (0.2, 0.01, 0, 3),
    k.TALENT_STEP: (0.4, 0.01, 0, 2),
    k.LEAST_TALENT_STEP: (0.01, 0.001, 0, 0.5),
    k.TALENT_SETTLING: (0.15, 0.005, 0, 2),
    k.FORM_STEP: (0.05, 0.005, 0, 1.5),
    k.FORM_KEPT: (0.7, 0.01, 0, 0.98),
    k.BUMP_CENTRE: (0, 0.04, -4, 4),
    k.BUMP_NARROWNESS: (0.6, 0.02, 0.2, 2),
    k.BUMP_FLOOR: (0.3, 0.015, 0, 1),
    k.BUMP_PERSONAL: (1, 0.015, 0, 1.3),
    k.LEARNT_FADING: (0.002, 0.0003, 0, 0.2),
    k.EVIDENCE_FADING: (0.002, 0.0003, 0, 0.2),
    k.LEARNT_FORGETTING: (0, 0.002, 0, 1),
    k.EVIDENCE_FORGETTING: (0, 0.002, 0, 1),
    k.FORM_FORGETTING: (0.3, 0.02, 0, 3),
    k.CAUTION: (0.1, 0.005, 0, 0.6),
    k.PLATEAU: (0.05, 0.008, 0, 2),
    k.TALENT_COUNTS: (0.7, 0.02, 0, 1),
    k.GATE_FLOOR: (0.05, 0.003, 0, 0.5),
    k.BUMP_SKEW: (0, 0.015, -0.6, 0.6),
}
BY_SKILL = {  # What all skills share: start, pace, low, high. Then how far one skill may differ.
    k.STEP: (0.4, 0.02, 0, 4, 0.25),
    # Few logged pupils meet a gate wide open, so a skill's full rate is mostly taken from the
    # others. From 0 a rate would never recover; it is the gate that shuts.
    k.RATE: (0.25, 0.015, 0.15, 0.6, 0.03),
    k.DRIFT: (0, 0.0001, -0.1, 0.1, 0.0002),
    k.GATE: (0.5, 0.06, -12, 4, 6.0),
    k.GATE_TALENT: (0, 0.04, -4, 4, 0.1),
    k.ROOM: (1, 0.04, -2, 5, 0.3),
    k.ROOM_SLOPE: (0.3, 0.02, 0, 4, 0.15),
}
# Centre and spread of weak priors on the shape of learning. Without them, a few hundred pupils fit
# a narrow bump to noise among seldom-served exercises, and find a gain where there is none.
SHARED_PRIORS = {
    k.BUMP_CENTRE: (0.3, 0.6),
    k.BUMP_NARROWNESS: (0.8, 0.25),
    k.BUMP_FLOOR: (0.2, 0.12),
    k.BUMP_PERSONAL: (0.95, 0.15),
    k.BUMP_SKEW: (0, 0.12),
    k.TALENT_COUNTS: (1, 0.15),
}
ALL_SKILLS_PRIORS = {k.GATE_TALENT: (0, 0.4), k.ROOM_SLOPE: (0.1, 0.1)}
LINKS = {  # pace, spread, low, and the lasso for each square root of the answers on a skill
    k.TELLS: (0.005, 0.3, -1, 0.3),
    k.TEACHES: (0.003, 0.3, 0, 1.0),
    k.NEEDS: (0.08, 10.0, 0, 0.002),
}
SHARPNESS_SPREAD = 0.25
BATCHES = 150  # In an epoch. With fewer steps the gates stop short, and gains are understated.


def fit_logistic(
    log: Log, settings: LogisticSettings, linked: int, rng: np.random.Generator
) -> Logistic:
    mix = skill_mix(log.catalogue)
    skills = Skills(mix.indptr, mix.indices)
    parameters = fitting.ease_parameters(fit_ease(log, mix))
    parameters |= _parameters(*fitting.link_layout(log, mix, linked))
    parameters["sharpness"] = Parameter(np.zeros(mix.shape[0]), 0.01, SHARPNESS_SPREAD, low=-0.9)
    least = parameters["all_skills"].low

    def model(weights: Weights) -> Logistic:
        by_skill = np.maximum(weights["all_skills"] + weights["by_skill"], least, dtype=np.float32)
        ease, sharpness = fitting.exercise_ease(weights, mix), 1 + weights["sharpness"]
        return Logistic(
            k.Arrays(ease, sharpness, weights["shared"], by_skill, weights["links"]), skills
        )

    def slopes(weights: Weights, pupils: Ints) -> Weights:
        by = model(weights).log_likelihood_slopes(log, pupils)._asdict()
        by["by_skill"] *= weights["all_skills"] + weights["by_skill"] >= least
        all_skills = by["by_skill"].sum(axis=1)
        return fitting.ease_slopes(by.pop("ease"), mix) | by | {"all_skills": all_skills}

    return model(fitting.climb(parameters, slopes, log, settings.epochs, rng, batches=BATCHES))


def _parameters(to_another: Floats, root_answers: Floats) -> dict[str, Parameter]:
    start, pace, low, high = _columns(SHARED)
    centre, spread = _priors(SHARED_PRIORS, len(start))
    parameters = {"shared": Parameter(start, pace, spread, low=low, high=high, centre=centre)}

    start, pace, low, high, differs = _columns(BY_SKILL)[..., None]
    centre, spread = _priors(ALL_SKILLS_PRIORS, len(start))[..., None]
    parameters["all_skills"] = Parameter(start, pace, spread, low=low, high=high, centre=centre)
    parameters["by_skill"] = Parameter(np.zeros((len(start), len(to_another))), pace, differs)

    pace, spread, low, lasso = _columns(LINKS)[..., None, None]
    # The more skills might be linked, the more would seem so by chance.
    lasso[k.TELLS] *= max(1, to_another.shape[1] / 12)
    lasso[k.NEEDS] *= max(1, to_another.shape[1] / 4)
    parameters["links"] = Parameter(
        np.zeros((len(LINKS), *to_another.shape)),
        pace * to_another,
        spread,
        lasso * root_answers,
        low,
    )
    return parameters


def _columns(table: dict) -> Floats:
    return np.array([table[place] for place in range(len(table))]).T


def _priors(table: dict, places: int) -> Floats:
    """Centres and spreads, with a flat prior in each place that the table leaves out."""
    return _columns(dict.fromkeys(range(places), (0, np.inf)) | table)

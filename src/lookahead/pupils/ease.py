"""How easy each exercise is, shrunk toward its skills. Every pupil model starts from this."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lookahead.arrays import Floats, Ints
from lookahead.logs.log import NO_SKILL, Catalogue, Log

ROUNDS = 12
WELL_KNOWN = 100


class Skills(NamedTuple):
    """For compiled code: exercise j has the skills ids[starts[j]:starts[j + 1]]."""

    starts: Ints
    ids: Ints


def sigmoid(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logit)


def skill_mix(catalogue: Catalogue) -> csr_array:
    """(exercises, skills + 1): equal shares of an exercise's skills. The last is "no skill"."""
    skills = catalogue.skills_of.copy()
    skills[skills[:, 0] == NO_SKILL, 0] = len(catalogue.skills)
    counts = (skills != NO_SKILL).sum(axis=1)
    shares = np.repeat(1 / counts, counts).astype(np.float32)
    starts = np.append(0, np.cumsum(counts)).astype(np.int32)
    shape = (len(skills), len(catalogue.skills) + 1)
    return csr_array((shares, skills[skills != NO_SKILL].astype(np.int32), starts), shape=shape)


@dataclass(frozen=True)
class Ease:
    """An exercise's ease, in logits, is overall + its skills' mean + its own."""

    overall: float
    skill: Floats
    own: Floats
    own_spread: Floats  # The standard deviation of each one's prior.


def fit_ease(log: Log, mix: csr_array) -> Ease:
    """A Rasch model, whose spreads are estimated along with it (empirical Bayes)."""
    exercises = mix.shape[0]
    overall, skill, own = 0.0, np.zeros(mix.shape[1]), np.zeros(exercises)
    ability, ability_variance, own_variance = np.zeros(log.pupils), 0.5, 0.5

    def slope_and_curvature(groups: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        ease = (overall + mix @ skill + own).astype(np.float32)
        chance = sigmoid(ease[log.exercise] + ability.astype(np.float32)[log.pupil])
        return (
            np.bincount(groups, log.correct - chance, size),
            np.bincount(groups, chance * (1 - chance), size),
        )

    for _ in range(ROUNDS):
        slope, curvature = slope_and_curvature(log.exercise, exercises)
        # Each exercise's unshrunk ease, and how much it says about its skills.
        estimate = overall + mix @ skill + own + (slope / (curvature + 1e-3)).clip(-3, 3)
        weight = curvature / (1 + curvature * own_variance)
        overall += weight @ (estimate - overall - mix @ skill) / (weight.sum() + 1)
        for _ in range(3):
            rest = weight * (estimate - overall - mix @ skill)
            skill += (mix.T @ rest - skill) / (mix.T @ weight + 1)
        own = own_variance * weight * (estimate - overall - mix @ skill)
        own_variance = _variance(own, curvature, own_variance)

        slope, curvature = slope_and_curvature(log.pupil, log.pupils)
        ability += ((slope - ability / ability_variance) / (curvature + 1 / ability_variance)).clip(
            -1, 1
        )
        ability_variance = _variance(ability, curvature, ability_variance)
    # A much-answered exercise needs no prior, and many such priors would shrink the whole scale.
    answers = np.bincount(log.exercise, minlength=exercises)
    return Ease(overall, skill, own, np.sqrt(own_variance * (1 + (answers / WELL_KNOWN) ** 2)))


def _variance(effects: Floats, curvature: Floats, variance: float) -> float:
    """MacKay's update: the squared effects over the number that the data really determine."""
    determined = curvature * variance / (1 + curvature * variance)
    return float(np.clip((effects @ effects + 0.5) / (determined.sum() + 1), 0.01, 4))

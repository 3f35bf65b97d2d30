"""Small logs and fits for the tests of pupil models, each made once."""

from dataclasses import replace
from functools import cache

import numpy as np
import torch

from lookahead.logs.encoding import catalogue_of, encode
from lookahead.logs.log import NO_SKILL, Catalogue
from lookahead.logs.split_settings import SplitSettings
from lookahead.pupils.bkt import fit_bkt
from lookahead.pupils.dkt import fit_dkt
from lookahead.pupils.kt import fit_kt
from lookahead.pupils.logistic_fit import fit_logistic
from lookahead.pupils.settings import BKTSettings, DKTSettings, KTSettings, LogisticSettings
from lookahead.schools.kinds import example_answers
from lookahead.schools.settings import ExampleSettings
from tests.thesis_cases import EXERCISES, make_log

FAMILIES = ["kt", "dkt", "logistic", "bkt"]
LINKED = 3
SEVERAL_SKILLS, WITHOUT_SKILL, UNANSWERED = 0, 1, EXERCISES - 1


def fit(family, log, seed=0, epochs=2, linked=LINKED):
    rng = np.random.default_rng(seed)
    if family == "kt":
        return fit_kt(log, KTSettings(width=4, epochs=epochs), rng)
    if family == "dkt":
        return fit_dkt(log, DKTSettings(width=8, epochs=epochs), rng, torch.device("cpu"))
    if family == "logistic":
        return fit_logistic(log, LogisticSettings(epochs=epochs), linked, rng)
    return fit_bkt(log, BKTSettings(epochs=epochs), linked, rng)


def awkward_log(lengths=(1, 120, 7, 1, 50, 51, 2, 300, 33, 1, 20, 9)):
    """Random answers on exercises with one skill, with several, with none, and with no answer."""
    log = make_log(lengths)
    skills_of = np.full((EXERCISES, 3), NO_SKILL, np.int32)
    skills_of[:, 0] = np.arange(EXERCISES) % 4
    skills_of[SEVERAL_SKILLS], skills_of[WITHOUT_SKILL] = [0, 2, 3], NO_SKILL
    skills_of[4::8, 1] = 1
    catalogue = Catalogue(log.catalogue.exercises, list("abcd"), skills_of)
    return replace(log, catalogue=catalogue, exercise=log.exercise % UNANSWERED)


@cache
def awkward_fit(family):
    return fit(family, awkward_log())


@cache
def school_log(kind="prerequisite", pupils=300, answers=40, seed=0):
    example = ExampleSettings(kind=kind, pupils=pupils, answers=answers, seed=seed, skills=4)
    table = example_answers(example)
    return encode(table, catalogue_of(table), SplitSettings())


def log_likelihood(model, log):
    chances = model.replay(log).chances.astype(float)
    return np.log(np.where(log.correct, chances, 1 - chances)).sum()

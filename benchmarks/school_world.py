"""A simulated school's log, and a planner trained on it just long enough to be timed."""

import numpy as np
import polars as pl

from lookahead.agents.planner import Planner
from lookahead.agents.settings import PlannerSettings
from lookahead.device import pick_device
from lookahead.logs.encoding import catalogue_of, encode
from lookahead.logs.log import Log
from lookahead.logs.split_settings import SplitSettings
from lookahead.logs.target import choose_target
from lookahead.pupils.logistic_fit import fit_logistic
from lookahead.pupils.settings import LogisticSettings, PupilModelSettings
from lookahead.schools.kinds import example_answers
from lookahead.schools.settings import ExampleSettings
from lookahead.study.planner_training import train_planner

SESSION_LENGTH = 20


def school_answers(**example: int) -> pl.DataFrame:
    return example_answers(ExampleSettings(kind="prerequisite", **example))


def school_log(**example: int) -> Log:
    answers = school_answers(**example)
    return encode(answers, catalogue_of(answers), SplitSettings())


def planner(log: Log) -> Planner:
    rng, linked = np.random.default_rng(0), PupilModelSettings().linked_skills
    fits = [fit_logistic(log, LogisticSettings(epochs=1), linked, rng) for _ in range(2)]
    target, settings = choose_target(log.catalogue), PlannerSettings(sweeps=5, least_answers=0)
    return train_planner(log, fits, target, SESSION_LENGTH, settings, 0, pick_device("cpu"))

"""A school with a prerequisite, and the models and planner fitted to its log, each made once."""

from functools import cache

import numpy as np
import torch

from lookahead.agents.settings import PlannerSettings
from lookahead.logs.settings import LogSettings
from lookahead.logs.target import choose_target
from lookahead.manifest import Manifest
from lookahead.policy import Policy
from lookahead.pupils.fits import halves
from lookahead.schools.settings import ExampleSettings
from lookahead.study.planner_training import train_planner
from tests.pupil_cases import fit, school_log

SCHOOL = ExampleSettings(kind="prerequisite", pupils=2000, answers=80, seed=1001, skills=4)
SESSION = 20


def log():
    return school_log(SCHOOL.kind, SCHOOL.pupils, SCHOOL.answers, SCHOOL.seed)


def target():
    return choose_target(log().catalogue)


@cache
def world():
    logs = [log(), *(half for half, _, _ in halves(log(), 1))]
    return [fit("logistic", one, epochs=30, linked=4) for one in logs]


def train(seed=0, session=SESSION, **settings):
    task = log(), world(), target(), session
    return train_planner(*task, PlannerSettings(**settings), seed, torch.device("cpu"))


@cache
def planner():
    return train()


def export(folder, kind="planner", horizon=SESSION, **logs):
    """As a study would write it."""
    folder.mkdir()
    world()[0].save(folder)
    if kind == "planner":
        planner().save(folder / "agent")
    about = kind, horizon, 0.8, "better" if kind == "planner" else "worse", SESSION
    Manifest(*about, target().name, True, LogSettings(**logs), log().catalogue).save(folder)
    return Policy.load(folder)


def logged_states(count=400):
    rows = np.sort(np.random.default_rng(0).choice(len(log()), count, replace=False))
    return world()[0].replay(log(), rows).states

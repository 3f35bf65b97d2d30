"""For researchers: Gymnasium environments, which importing this registers, and offline datasets."""

from os import PathLike
from pathlib import Path
from typing import Any, cast

import gymnasium
import numpy as np

from lookahead.arrays import Floats, Weights
from lookahead.errors import InputError
from lookahead.experience.horizons import Dataset
from lookahead.experience.rewards import dasp
from lookahead.experience.transitions import Transitions, replay_states, teaching_sample
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.families import FAMILIES, load_model
from lookahead.pupils.kt import KT
from lookahead.pupils.protocol import PupilModel
from lookahead.schools.kinds import found_school
from lookahead.schools.settings import ExampleSettings
from lookahead.simulator.environment import Tutoring
from lookahead.simulator.starts import start_pool
from lookahead.validation import validated

gymnasium.register("Study-v0", "lookahead.research:study_environment")
gymnasium.register("School-v0", "lookahead.research:school_environment")


def study_environment(
    results: str | PathLike[str] = "results",
    judge: str | PupilModel = "logistic",
    observer: str | PupilModel | None = None,
    session_length: int = 20,
) -> Tutoring:
    """Sessions that start from moments in a study's log. A model is a family's name, or any."""
    work = _work(results)
    log, target = Log.load(work / "answers"), Target.load(work / "target").exercises
    judge = _model(work, judge)
    observer = judge if observer is None else _model(work, observer)
    starts = start_pool(log, target, None, observer, judge)

    def enrol(rng: np.random.Generator) -> tuple[Floats, Floats]:
        start = rng.integers(len(starts.judge_states), size=1)
        return starts.agent_states[start], starts.judge_states[start]

    return Tutoring(judge, observer, enrol, log.catalogue.exercises, target, session_length)


def school_environment(
    kind: str = "prerequisite",
    observer: PupilModel | None = None,
    session_length: int = 20,
    **example: Any,
) -> Tutoring:
    """New pupils of a simulated school, set as `example:` is. With no observer, the truth shows."""
    school = found_school(validated(ExampleSettings, {"kind": kind, **example}, "School-v0"))
    judge, syllabus = cast(PupilModel, school), school.syllabus

    def enrol(rng: np.random.Generator) -> tuple[Floats, Floats]:
        truth = school.enrol(1, rng)
        return observer.start(1) if observer else truth, truth

    names, target = syllabus.exercise_names, syllabus.target_exercises
    return Tutoring(judge, observer or judge, enrol, names, target, session_length)


def horizon_dataset(
    results: str | PathLike[str] = "results",
    horizon: int = 10,
    *,
    counts_down: bool = False,
    discrete: bool = False,
    most_answers: int = 1_000_000,
) -> Weights:
    """The teaching pupils' KT states and DASP rewards, as the arguments of d3rlpy's MDPDataset.

    counts_down: the steps left follow each state. discrete: actions are numbers, not embeddings.
    """
    if horizon < 1:
        raise InputError(f"horizon is {horizon}, but it counts steps from 1 up.")
    work = _work(results)
    log, kt = teaching_sample(Log.load(work / "answers"), most_answers), KT.load(work / "kt/train")
    states = replay_states(kt, log)
    rewards = dasp(kt, log, states, Target.load(work / "target").exercises)
    dataset = Dataset(Transitions.of(log, states), rewards, kt.embedding, horizon)

    # A pupil's last state has a row but no answer. It is where a cut episode bootstraps from.
    def by_row(by_answer: np.ndarray, last: Any) -> np.ndarray:
        return np.insert(by_answer, log.bounds[1:], last, axis=0)

    steps_left = by_row(dataset.steps_left, dataset.steps_left[log.bounds[1:] - 1] - 1)
    exercise, is_last = by_row(log.exercise, 0), by_row(np.zeros(len(log), dtype=bool), True)
    if counts_down:
        states = np.column_stack([states, steps_left.astype(np.float32)])
    arrays = {
        "observations": states,
        "actions": exercise if discrete else kt.embedding[exercise],
        "rewards": by_row(rewards.astype(np.float32), 0),
        "terminals": (steps_left == 1) & ~is_last,
        "timeouts": is_last,
    }
    return {name: array[steps_left > 0] for name, array in arrays.items()}


def _work(results: str | PathLike[str]) -> Path:
    work = Path(results, "work/sequencing")
    if not work.is_dir():
        raise InputError(f"{results} holds no study. Run one first: snakemake results/figures.")
    return work


def _model(work: Path, model: str | PupilModel) -> PupilModel:
    if not isinstance(model, str):
        return model
    if model not in FAMILIES:
        raise InputError(f'There is no pupil model "{model}". They are {", ".join(FAMILIES)}.')
    return load_model(work / model / "train")

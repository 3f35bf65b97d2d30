"""`Policy.recommend` with a planner, from a table of answers to a table of exercises. No peer."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from benchmarks import school_world
from benchmarks.harness import Case, Race
from lookahead.logs.settings import LogSettings
from lookahead.logs.target import choose_target
from lookahead.manifest import Manifest
from lookahead.policy import Policy
from lookahead.study import names

EXERCISES, STEPS_DONE = 5000, 5


def cases() -> list[Case]:
    return [
        Case("recommend_1", partial(_races, pupils=1), rounds=50),
        Case("recommend_10k", partial(_races, pupils=10_000), rounds=3),
    ]


def _races(pupils: int) -> Iterator[Race]:
    log = school_world.school_log(pupils=2000, exercises=EXERCISES)
    target, length = choose_target(log.catalogue), school_world.SESSION_LENGTH
    manifest = Manifest(
        kind=names.PLANNER,
        horizon=length,
        aim=0.8,
        outcome="better",
        session_length=length,
        target_skill=target.name,
        simulated=True,
        logs=LogSettings(),
        catalogue=log.catalogue,
    )
    policy = Policy(manifest, school_world.planner(log), target)
    history = school_world.school_answers(pupils=pupils, exercises=EXERCISES)
    history = history.drop("skill").cast({pl.Categorical: pl.String})

    def check(chosen: pl.DataFrame) -> None:
        session = history.group_by("pupil").tail(STEPS_DONE)
        if chosen["pupil"].n_unique() != pupils or len(chosen.join(session, ["pupil", "exercise"])):
            raise AssertionError("Each pupil must get an exercise that their session has not had.")

    yield Race(partial(policy.recommend, history, steps_left=length - STEPS_DONE), check=check)

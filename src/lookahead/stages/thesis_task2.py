"""Replay test pupils' sessions with the winning agents as tutors."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from lookahead.agents.wolpertinger import Wolpertinger
from lookahead.logs.log import Log, Part
from lookahead.logs.target import Target
from lookahead.progress import progress
from lookahead.pupils.dkt import DKT
from lookahead.pupils.kt import KT
from lookahead.simulator.starts import Starts
from lookahead.study.thesis_growth import logged_growth, sample_sessions, simulated_growth
from lookahead.study.thesis_runs import BP, Run, winners
from lookahead.study.thesis_settings import Task2Settings

GROWTH = {"model": pl.String, "seed": pl.Int64, "length": pl.Int64, "dasp": pl.Float64}


def run(
    out: Path,
    answers: Path,
    target: Path,
    kt: Path,
    dkt: Path,
    trained: list[Path],
    task2: Task2Settings,
) -> None:
    log, exercises = Log.load(answers).of_parts(Part.TEST), Target.load(target).exercises
    sessions, growth = sample_sessions(log, exercises, task2), {}
    if len(sessions.first):
        model, judge = KT.load(kt), DKT.load(dkt)
        starts = Starts.before(log, sessions.first, model, judge)
        growth[BP, 0] = logged_growth(model, log, sessions, starts, exercises)
        runs = [Run.load(folder) for folder in trained]
        for winner in progress(winners(runs), "agents"):
            agent = Wolpertinger.load(trained[runs.index(winner)] / "agent", model)
            agent = replace(agent, share=task2.neighbours)
            growth[winner.name, winner.seed] = simulated_growth(
                agent, model, judge, starts, sessions.lengths, exercises, winner.seed
            )
    rows = [
        (*key, *row) for key in growth for row in zip(sessions.lengths, growth[key], strict=True)
    ]
    pl.DataFrame(rows, GROWTH, orient="row").write_parquet(out / "growth.parquet")
    logged = np.bincount(sessions.all_lengths)
    counts = {"logged": logged, "sampled": np.bincount(sessions.lengths, minlength=len(logged))}
    lengths = pl.DataFrame(counts).with_row_index("length").filter(pl.sum_horizontal(*counts) > 0)
    lengths.write_parquet(out / "lengths.parquet")
    (out / "notices.json").write_text(json.dumps(sessions.notices))

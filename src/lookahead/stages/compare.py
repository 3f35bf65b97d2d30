"""Choose a policy on the teaching pupils, then try every policy under every judge on the others."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.plugins import load_plugin
from lookahead.progress import progress
from lookahead.pupils.families import family_in, load_model
from lookahead.pupils.fits import fit_folders, halves, pupils_of_fit
from lookahead.pupils.protocol import PupilModel
from lookahead.pupils.world import load_world
from lookahead.study import names, roster
from lookahead.study.arena import open_arena
from lookahead.study.examination import health_table
from lookahead.study.field import assemble
from lookahead.study.obstacles import obstacle
from lookahead.study.real_checks import evaluate_offline, follow_up
from lookahead.study.settings import ComparisonSettings
from lookahead.study.trials import hold_trials, show_sessions

MOST_REAL_ANSWERS = 200_000


def run(
    out: Path,
    answers: Path,
    target: Path,
    logistic: Path,
    bkt: Path,
    logistic_tracker: Path,
    bkt_tracker: Path,
    planners: list[Path],
    thesis: list[Path],
    kt: list[Path],
    comparison: ComparisonSettings,
    horizons: list[int],
    session_length: int,
    seeds: list[int],
    least_answers: int,
    most_answers: int,
    plugins: list[Path],  # Only for the key: they are imported by name.
    **judges: Path,
) -> None:
    log, skill, world = Log.load(answers), Target.load(target), load_world(logistic, bkt)
    teaching, held_out = (pupils_of_fit(log, group, most_answers) for group in ("teach", "judge"))
    tracker = bkt_tracker if world[0].family == "bkt" else logistic_tracker
    trained = roster.planners(planners, world[0], horizons)
    for agents, model in zip(thesis, kt, strict=True):
        trained += roster.thesis_agents(agents, load_model(model), skill.exercises)
    field = assemble(
        teaching,
        skill,
        world,
        load_model(tracker),
        trained,
        comparison,
        session_length,
        seeds,
        least_answers,
    )

    panel = {family_in(f): [*map(load_model, fit_folders(f))] for f in judges.values()}
    panel |= {path: _own_judge(path, held_out, comparison.refits) for path in comparison.judges}
    whole_fits = {name: fits[0] for name, fits in panel.items()}
    health_table(whole_fits, teaching, skill).write_parquet(out / "health.parquet")

    arena = open_arena(held_out, skill.sample, comparison.starts, session_length)
    gains, sessions = [], []
    for name in progress(list(panel), "judges"):
        gains.append(
            hold_trials(arena, field.policies, panel[name]).with_columns(judge=pl.lit(name))
        )
        for policy, agent in field.shown.items():
            shown = show_sessions(arena, agent, whole_fits[name], comparison.post_test)
            sessions.append(shown.with_columns(judge=pl.lit(name), policy=pl.lit(policy)))
    pl.concat(gains).write_parquet(out / "gains.parquet")
    pl.concat(sessions).write_parquet(out / "sessions.parquet")
    starts = {"pupil": held_out.pupil[arena.rows], "prior": arena.prior(world[0])}
    pl.DataFrame(starts).with_row_index("start").write_parquet(out / "starts.parquet")

    real, rivals = held_out.sample(MOST_REAL_ANSWERS, np.random.default_rng(0)), field.shown
    chosen = field.chosen
    summary = {
        "chosen": {"name": chosen.name, "kind": chosen.kind, "horizon": chosen.horizon},
        "best_aim": field.aim,
        "session_length": session_length,
        "post_test": comparison.post_test,
        "obstacle": obstacle(log, skill, most_answers),
        "offline_gain": evaluate_offline(
            real, field.view, rivals[chosen.name], rivals[names.RULE], session_length
        ),
        "follow_up": follow_up(real, world[0], skill.exercises, session_length),
        "questions": field.questions,
    }
    (out / "comparison.json").write_text(json.dumps(summary, indent=1, allow_nan=False))
    field.save(out)


def _own_judge(path: str, log: Log, refits: int) -> list[PupilModel]:
    fit = load_plugin(path)
    return [
        fit(log, np.random.default_rng(0)),
        *(fit(half, rng) for half, _, rng in halves(log, refits)),
    ]

"""Every policy under one judge and its refits."""

import numpy as np
import polars as pl

from lookahead.agents.protocol import Agent
from lookahead.pupils.health import answer
from lookahead.pupils.protocol import PupilModel
from lookahead.study.arena import Arena

REFIT_SHARE = 1 / 3  # Refits are compared start by start, so fewer starts will do.


def hold_trials(
    arena: Arena, policies: dict[str, list[Agent]], fits: list[PupilModel]
) -> pl.DataFrame:
    """A row for each session. The whole fit, 0, meets every seed, and the refits take turns."""
    fewer, tables = arena.part(max(1, round(len(arena.rows) * REFIT_SHARE))), []
    for fit, judge in enumerate(fits):
        for name, agents in policies.items():
            for seed in [fit % len(agents)] if fit else range(len(agents)):
                gain = (fewer if fit else arena).play(agents[seed], judge)[0]
                columns = {"policy": name, "fit": fit, "seed": seed, "start": np.arange(len(gain))}
                tables.append(pl.DataFrame(columns | {"gain": gain.astype(np.float32)}))
    return pl.concat(tables)


def show_sessions(arena: Arena, agent: Agent, judge: PupilModel, post_test: int) -> pl.DataFrame:
    """Each start's exercises and answers, and its score in a test after them.

    The test is answered one exercise at a time, so that its scores spread as far as the judge's
    doubt about each pupil says they would.
    """
    sessions, rng = arena.play(agent, judge)[1], np.random.default_rng(0)
    asked = rng.choice(arena.target, (len(arena.rows), post_test))
    score = answer(judge, sessions.judge_states, asked, rng)[0].mean(axis=1)
    columns = {"exercise": sessions.exercise, "correct": sessions.correct, "score": score}
    return pl.DataFrame(columns).with_row_index("start")

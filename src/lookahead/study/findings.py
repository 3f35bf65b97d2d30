"""The comparison's tables: who gains how much, by horizon, by pupil and by part of the session."""

from typing import Any

import numpy as np
import polars as pl

from lookahead.study import names
from lookahead.study.intervals import Estimate, Trials

THIRDS = ("weakest", "middle", "strongest")


def columns(estimate: Estimate | None, name: str = "gain") -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate or [None] * 3, strict=True))


def by_policy(trials: dict[str, Trials]) -> pl.DataFrame:
    """`rise` is in the target's mean chance over a session, and `gain` that less the rule's."""
    return pl.DataFrame(
        {"policy": policy, "judge": judge, "rise": own.rise(policy)}
        | columns(own.difference(policy, names.RULE))
        for judge, own in trials.items()
        for policy in own.gains["policy"].unique(maintain_order=True)
        if policy not in names.WITHOUT.values()
    )


def by_horizon(policies: pl.DataFrame) -> pl.DataFrame:
    horizon = pl.col("policy").str.extract(rf"^{names.PLANNER}(\d+)$").cast(int).alias("horizon")
    return policies.select(horizon, "gain", "gain_low", "gain_high", "judge").drop_nulls("horizon")


def by_prior(trials: Trials, starts: pl.DataFrame, policy: str) -> pl.DataFrame:
    """The gain in each third of the starts, by the target's mean chance before the session."""
    rows = []
    for third, places in zip(THIRDS, np.array_split(starts["prior"].arg_sort(), 3), strict=True):
        if len(places):
            own = Trials(trials.gains.filter(pl.col("start").is_in(places)))
            about = {"third": third, "prior_chance": starts["prior"].gather(places).mean()}
            rows.append(about | columns(own.difference(policy, names.RULE)))
    return pl.DataFrame(rows)


def by_part(trials: Trials, policy: str) -> pl.DataFrame:
    """What is lost if the 80% rule takes over for one quarter of the session."""
    return pl.DataFrame(
        {"part": part} | columns(trials.difference(policy, name), "loss")
        for part, name in names.WITHOUT.items()
    )


def share_kept(policies: pl.DataFrame, policy: str) -> float | None:
    """A policy's gain as a share of the best horizon's, if that is detectable. For one judge."""
    best = by_horizon(policies).sort("gain").row(-1, named=True)
    own = policies.filter(policy=policy)["gain"]
    return own[0] / best["gain"] if len(own) and best["gain_low"] > 0 else None

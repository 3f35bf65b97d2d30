"""The numbers behind the thesis's figures and its Table 4."""

import polars as pl

from lookahead.study.thesis_runs import Evaluation, Run

GRID_POINT = {"agent": pl.String, "horizon": pl.Int64, "rate": pl.Float64, "alpha": pl.Float64}


def run_table(runs: list[Run], winners: list[Run]) -> pl.DataFrame:
    """A row for each run. Its last score and its best are kept apart: only the last one counts."""
    rows = [
        (
            *(run.name, run.horizon, run.rate, run.alpha, run.seed, run.diverged_at),
            run.curve[-1].arae if run.diverged_at is None else None,
            max((evaluation.arae for evaluation in run.curve), default=None),
            run in winners,
        )
        for run in runs
    ]
    outcome = {"last_arae": pl.Float64, "best_arae": pl.Float64, "chosen": pl.Boolean}
    schema = GRID_POINT | {"seed": pl.Int64, "diverged_at": pl.Int64} | outcome
    return pl.DataFrame(rows, schema, orient="row")


def curve_table(runs: list[Run]) -> pl.DataFrame:
    """Normalised ARAE at each evaluation, over the seeds that were still training."""
    rows = [(r.name, r.horizon, r.rate, r.alpha, *point) for r in runs for point in r.curve]
    return (
        pl.DataFrame(rows, GRID_POINT | Evaluation.__annotations__, orient="row")
        .group_by(*GRID_POINT, "step", maintain_order=True)
        .agg(
            seeds=pl.len(),
            arae_mean=pl.mean("arae"),
            arae_sd=pl.std("arae"),
            critic_loss=pl.mean("critic_loss"),
        )
    )


def growth_by_length(growth: pl.DataFrame) -> pl.DataFrame:
    """Mean and standard deviation among sessions of one length, each then averaged over seeds."""
    return (
        growth.group_by("model", "length", "seed", maintain_order=True)
        .agg(sessions=pl.len(), dasp_mean=pl.mean("dasp"), dasp_sd=pl.std("dasp"))
        .group_by("model", "length", maintain_order=True)
        .agg(pl.first("sessions"), pl.mean("dasp_mean", "dasp_sd"))
        .sort("length", maintain_order=True)
    )


def table_4(by_length: pl.DataFrame, models: list[str]) -> pl.DataFrame:
    """Every length counts alike. A model without sessions, or without an agent, gets nulls."""
    means = by_length.group_by("model").agg(pl.mean("dasp_mean", "dasp_sd"), pl.sum("sessions"))
    return pl.DataFrame({"model": models}).join(means, "model", how="left", maintain_order="left")

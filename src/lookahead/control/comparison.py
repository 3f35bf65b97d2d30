"""From runs to the tables that compare the models."""

import math
from itertools import combinations

import numpy as np
import polars as pl
from scipy import stats

from lookahead.arrays import Floats
from lookahead.control.record import POINTS, Run
from lookahead.control.tasks import FULL_SEEDS, TASKS

CELL = ["environment", "model"]


def run_table(runs: list[Run]) -> pl.DataFrame:
    """One row for each run."""
    rows = [
        {
            "environment": run.environment,
            "model": run.model,
            "seed": run.seed,
            "steps": run.steps,
            "final_return": run.evaluation_returns[-1],
            "steps_to_target": run.steps_to_target,
            "diverged": run.diverged,
            "seconds": run.seconds,
        }
        for run in runs
    ]
    return pl.DataFrame(rows, schema_overrides={"steps_to_target": pl.Int64})


def curve_table(runs: list[Run]) -> pl.DataFrame:
    """Percentiles over seeds, at each point of training."""
    points = pl.concat(
        pl.DataFrame(
            {
                "environment": run.environment,
                "model": run.model,
                "step": np.arange(1, POINTS + 1) * run.steps / POINTS,
                "evaluation": run.evaluation_returns,
                "training": run.training_returns,
            }
        )
        for run in runs
    )
    return points.group_by(*CELL, "step", maintain_order=True).agg(
        pl.col(kind).quantile(percent / 100, "linear").alias(f"{kind}_q{percent}")
        for kind in ("evaluation", "training")
        for percent in (5, 25, 50, 75)
    )


def summary_table(runs: pl.DataFrame) -> pl.DataFrame:
    """One row for each model on each task.

    A failure counts as infinitely many steps, so there is no median once half the runs fail.
    """
    final, steps = pl.col("final_return"), pl.col("steps_to_target")
    median_steps = steps.cast(pl.Float64).fill_null(math.inf).median()
    full_steps = {name: task.full_steps for name, task in TASKS.items()}
    short = (pl.col("steps") < pl.col("environment").replace_strict(full_steps)) | (
        pl.col("seeds") < FULL_SEEDS
    )
    summary = runs.group_by(CELL, maintain_order=True).agg(
        pl.col("steps").first(),
        seeds=pl.len(),
        median_return=final.median(),
        q5_return=final.quantile(0.05, "linear"),
        median_steps_to_target=pl.when(median_steps.is_finite()).then(median_steps),
        failures=steps.null_count(),
        diverged=pl.col("diverged").sum(),
        seconds=pl.col("seconds").median(),
        finals=final,
    )
    intervals = pl.DataFrame(
        [interquartile_mean(finals.to_numpy()) for finals in summary["finals"]],
        schema=dict.fromkeys(["iqm_return", "iqm_low", "iqm_high"], pl.Float64),
        orient="row",
    )
    protocol = pl.when(short).then(pl.lit("short")).otherwise(pl.lit("full"))
    return summary.drop("finals").hstack(intervals).with_columns(protocol=protocol)


def interquartile_mean(returns: Floats) -> tuple[float, float | None, float | None]:
    """The mean of the middle half, with its 95% percentile bootstrap interval."""

    def middle(sample: Floats, axis: int = 0) -> Floats:
        return stats.trim_mean(sample, 0.25, axis=axis)

    if len(returns) < 2:
        return float(returns[0]), None, None
    found = stats.bootstrap([returns], middle, method="percentile", rng=0).confidence_interval
    return float(middle(returns)), float(found.low), float(found.high)


def welch_table(runs: pl.DataFrame) -> pl.DataFrame:
    """Each pair's p-value on the final returns, raw and corrected for all pairs of its task."""
    rows = []
    for (environment,), task_runs in runs.group_by("environment", maintain_order=True):
        finals = {
            model: model_runs["final_return"].to_numpy()
            for (model,), model_runs in task_runs.group_by("model", maintain_order=True)
            if len(model_runs) > 1
        }
        pairs = list(combinations(finals, 2))
        raw = np.array([welch(finals[one], finals[other]) for one, other in pairs])
        for pair, p, corrected in zip(pairs, raw, holm(raw), strict=True):
            rows.append((environment, *pair, p, corrected))
    names, figures = ["environment", "model", "other"], ["p", "p_holm"]
    schema = [(name, pl.String) for name in names] + [(name, pl.Float64) for name in figures]
    return pl.DataFrame(rows, schema, orient="row")


def welch(one: Floats, other: Floats) -> float:
    """Two-sided. Where neither sample varies, t is undefined, and permutations give the p-value."""
    if np.ptp(one) == np.ptp(other) == 0:
        return 1.0 if one[0] == other[0] else 2 / math.comb(len(one) + len(other), len(one))
    moments = [(sample.mean(), sample.std(ddof=1), len(sample)) for sample in (one, other)]
    return float(stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=False).pvalue)


def holm(p: Floats) -> Floats:
    """Holm's step-down correction, which bounds the chance of any false finding."""
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]

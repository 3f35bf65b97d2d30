"""What policies serve, in a teacher's terms."""

import numpy as np
import polars as pl

from lookahead.agents.protocol import NO_EXERCISE
from lookahead.logs.log import NO_SKILL, Catalogue
from lookahead.logs.target import Target

NAMED_SKILLS = 4  # The target, and those that are served most. The rest are lumped as null.
EXAMPLES = {"weak": 0.15, "middling": 0.5, "strong": 0.85}  # Quantiles of prior knowledge.


def served(sessions: pl.DataFrame, catalogue: Catalogue, target: Target) -> pl.DataFrame:
    """A row for each exercise served. One with several skills goes by the target, or its first."""
    steps = (
        sessions.select("policy", "start", "exercise", "correct")
        .explode("exercise", "correct", empty_as_null=False)
        .with_columns(step=pl.int_range(1, pl.len() + 1).over("policy", "start"))
        .filter(pl.col("exercise") != NO_EXERCISE)
    )
    main = catalogue.skills_of[:, 0].copy()
    main[target.exercises] = target.skill
    skill = main[steps["exercise"].to_numpy()]
    others = np.bincount(skill[(skill != NO_SKILL) & (skill != target.skill)], minlength=1)
    most = np.argsort(-others, kind="stable")[: min(NAMED_SKILLS - 1, np.count_nonzero(others))]
    named = {int(number): catalogue.skills[number] for number in [target.skill, *most]}
    return steps.with_columns(
        exercise=pl.Series(catalogue.exercises).gather(steps["exercise"]),
        skill=pl.Series(skill).replace_strict(named, default=None, return_dtype=pl.String),
    )


def skills_by_step(steps: pl.DataFrame) -> pl.DataFrame:
    counts = steps.group_by("policy", "step", "skill", maintain_order=True).len()
    share = pl.col("len") / pl.col("len").sum().over("policy", "step")
    return counts.select("policy", "step", "skill", share=share)


def habits(steps: pl.DataFrame, target: Target) -> pl.DataFrame:
    return steps.group_by("policy", maintain_order=True).agg(
        share_on_target=pl.col("skill").eq_missing(target.name).mean(),
        share_correct=pl.mean("correct"),
        exercises_used=pl.n_unique("exercise"),
    )


def example_sessions(steps: pl.DataFrame, prior: pl.Series) -> pl.DataFrame:
    """Picked by prior knowledge alone, so that they do not flatter any policy."""
    order = prior.arg_sort()
    starts = [order[int(quantile * len(order))] for quantile in EXAMPLES.values()]
    examples = pl.DataFrame({"example": list(EXAMPLES), "start": starts})
    return examples.join(steps, "start", maintain_order="left_right").drop("start")

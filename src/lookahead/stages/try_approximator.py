"""Score each candidate of one model's grid on one task, from one seed."""

import json
from pathlib import Path

import polars as pl

from lookahead.approximators.settings import ModelSettings
from lookahead.control.tasks import Environment
from lookahead.control.training import train

FIRST_SEED = 1_000_000  # Far from the seeds that the study reports on.


def run(
    out: Path,
    environment: Environment,
    model: str,
    seed: int,
    candidates: list[ModelSettings],
    steps: int,
    episodes: int,
) -> None:
    rows = []
    for settings in candidates:
        found = train(environment, model, settings, steps, FIRST_SEED + seed, episodes, watch=False)
        rows.append(
            {
                "environment": environment,
                "model": model,
                "settings": json.dumps(settings.model_dump(exclude={"kind", "name"})),
                "final_return": found.evaluation_returns[-1],
                "diverged": found.diverged,
            }
        )
    pl.DataFrame(rows).write_parquet(out / "scores.parquet")

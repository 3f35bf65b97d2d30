"""Choose each model's best candidate on each task, and write the choices as a config file."""

import json
from pathlib import Path
from typing import Any

import polars as pl
from ruamel.yaml import YAML

from lookahead.report.style import save_table


def run(out: Path, trials: list[Path]) -> None:
    public, cell = out / "public" / "approximator_tuning", ["environment", "model"]
    mean, sound = pl.col("mean_return"), pl.col("diverged") == 0
    scores = (
        pl.read_parquet([trial / "scores.parquet" for trial in trials])
        .group_by(*cell, "settings", maintain_order=True)
        .agg(pl.col("diverged").sum(), seeds=pl.len(), mean_return=pl.col("final_return").mean())
        .with_columns(
            best=sound
            & (pl.when(sound).then(mean).rank("ordinal", descending=True) == 1).over(cell)
        )
    )
    save_table(scores, public / "scores.csv")
    changes: dict[str, dict[str, Any]] = {}
    for environment, model, settings in scores.filter("best").select(*cell, "settings").rows():
        changes.setdefault(environment, {})[model] = json.loads(settings)
    YAML().dump({"approximators": {"changes": changes}}, public / "tuned.yaml")

"""Count how often the verdict was right, and how much of the possible gain the policy made."""

import json
import logging
from pathlib import Path
from typing import get_args

import polars as pl

from lookahead.report.style import save_figure, save_table
from lookahead.report.validation_figure import draw_validation
from lookahead.study.validation_settings import NULL
from lookahead.study.verdict import Outcome


def run(out: Path, **studies: Path) -> None:
    rows = [json.loads((folder / "school.json").read_bytes()) for folder in studies.values()]
    schools = (
        pl.DataFrame(rows, infer_schema_length=None)
        .with_columns(pl.col("gain", "gain_low", "gain_high", "power").cast(float))
        .with_columns(
            covered=pl.col("true_gain").is_between("gain_low", "gain_high"),
            gap_closed=_share_of_gap("exported_gain"),
            gap_closed_by_insider=_share_of_gap("insider_gain"),
        )
    )
    summary = schools.group_by("kind", "pupils", maintain_order=True).agg(
        pl.len().alias("schools"),
        *((pl.col("outcome") == outcome).sum().alias(outcome) for outcome in get_args(Outcome)),
        pl.sum("lookahead_helps", "covered"),
        pl.mean("gain", "true_gain", "oracle_gain", "gap_closed", "gap_closed_by_insider", "power"),
        gap_closed_when_better=pl.col("gap_closed").filter(outcome="better").mean(),
        least_gap_closed=pl.min("gap_closed"),
        most_gap_closed=pl.max("gap_closed"),
    )
    public = out / "public" / "validation"
    save_table(schools, public / "schools.csv")
    save_table(summary, public / "summary.csv")
    save_figure(
        draw_validation(schools),
        public / "validation",
        f"From {len(schools)} studies of simulated schools.",
    )
    logging.getLogger(__name__).info("See validation/summary.csv in the results.")


def _share_of_gap(gain: str) -> pl.Expr:
    return pl.when(pl.col("kind") != NULL).then(pl.col(gain) / pl.col("oracle_gain"))

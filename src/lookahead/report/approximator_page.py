"""The approximator study as one page."""

from pathlib import Path

import polars as pl

from lookahead.report.approximator_figures import TARGETS, label
from lookahead.report.page import write_page


def write_approximator_page(folder: Path, summary: pl.DataFrame, note: str, equations: str) -> None:
    summary = summary.with_columns(
        model=pl.Series(map(label, summary["model"])),
        solves=pl.col("median_return") >= pl.col("environment").replace_strict(TARGETS),
    )
    write_page(
        folder / "report.html",
        "approximator_page.html",
        folder / "figures",
        tasks=summary.rows_by_key("environment", named=True),
        targets=TARGETS,
        note=note,
        equations=equations,
    )

"""Draw the thesis's figures, and write their tables and thesis.json."""

import json
import logging
from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from lookahead.report.labels import policy_label
from lookahead.report.style import save_figure, save_table
from lookahead.report.thesis_figures import draw_growth, draw_session_lengths, draw_training
from lookahead.simulator.starts import Starts
from lookahead.study.thesis_runs import BP, Run, winners
from lookahead.study.thesis_tables import curve_table, growth_by_length, run_table, table_4


def run(
    out: Path, answers: Path, starts: Path, task2: Path, trained: list[Path], mended: list[Path]
) -> None:
    note = json.loads((answers / "summary.json").read_bytes())["note"]

    def publish(stem: str, figure: Figure, table: pl.DataFrame) -> None:
        save_figure(figure, out / "figures" / stem, note)
        save_table(table, out / "tables" / f"{stem}.csv")

    lengths = pl.read_parquet(task2 / "lengths.parquet")
    publish("figure9_session_lengths", draw_session_lengths(lengths), lengths)

    records = [Run.load(folder) for folder in trained + mended]
    runs, curves = run_table(records, winners(records)), curve_table(records)
    save_table(runs, out / "tables" / "task1_runs.csv")
    *names, mended_name = runs["agent"].unique(maintain_order=True)
    # The thesis has two horizons. Any more share its second number.
    stems = {name: f"figure{min(10 + i, 11)}_training_{name}" for i, name in enumerate(names)}
    for name, stem in (stems | {mended_name: f"training_{mended_name}"}).items():
        own = curves.filter(agent=name)
        publish(stem, draw_training(name, own, runs.filter(agent=name)), own)

    by_length, models = growth_by_length(pl.read_parquet(task2 / "growth.parquet")), [BP, *names]
    publish("figure12_growth", draw_growth(by_length, models), by_length)
    totals = table_4(by_length, models)
    save_table(totals, out / "tables" / "table4_growth.csv")

    notices = Starts.load(starts).notices + json.loads((task2 / "notices.json").read_bytes())
    summary = _summarise(totals, runs, notices)
    (out / "thesis.json").write_text(json.dumps(summary, indent=1, allow_nan=False))
    for notice in summary["notices"]:
        logging.getLogger(__name__).warning(notice)


def _summarise(totals: pl.DataFrame, runs: pl.DataFrame, notices: list[str]) -> dict[str, Any]:
    chosen = (
        runs.filter("chosen")
        .group_by("agent", "rate", "alpha", maintain_order=True)
        .agg(seeds="seed", last_arae=pl.mean("last_arae"))
    )
    diverged = runs.drop_nulls("diverged_at").select(
        "agent", "rate", "alpha", "seed", "diverged_at"
    )
    losses = [
        f"{policy_label(name)}: {lost} of {len(runs.filter(agent=name))} runs diverged "
        "and were left out."
        for name, lost in diverged.group_by("agent", maintain_order=True).len().rows()
    ]
    return {row.pop("model"): row for row in totals.to_dicts()} | {
        "winners": {row.pop("agent"): row for row in chosen.to_dicts()},
        "diverged": diverged.to_dicts(),
        "notices": [*dict.fromkeys(notices), *losses],
    }

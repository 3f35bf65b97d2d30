"""Turn the approximators' runs into figures and tables."""

from pathlib import Path

import polars as pl

from lookahead.control.comparison import curve_table, run_table, summary_table, welch_table
from lookahead.control.record import Run
from lookahead.control.tasks import FULL_SEEDS, TASKS
from lookahead.report.approximator_figures import (
    LABELS,
    curves_figure,
    final_figure,
    steps_figure,
    welch_figure,
)
from lookahead.report.approximator_page import write_approximator_page
from lookahead.report.approximator_readings import equations, probe_table, tree_figure
from lookahead.report.style import save_figure, save_table

CURVES = {
    "evaluation_returns": ("Greedy return: median and quartiles", "evaluation_q50", True),
    "training_returns": ("Return while exploring: median and quartiles", "training_q50", True),
    "worst_returns": ("Greedy return: 5th percentile", "evaluation_q5", False),
}


def run(out: Path, **folders: list[Path]) -> None:
    """`folders` has an entry for each model on each task, with a folder for each seed."""
    public = out / "public" / "approximators"
    records = sorted((Run.load(seed) for cell in folders.values() for seed in cell), key=_order)
    runs, curves = run_table(records), curve_table(records)
    summary, welch = summary_table(runs), welch_table(runs)
    seconds = summary.pivot("environment", index="model", values="seconds")
    tables = {"runs": runs, "curves": curves, "welch": welch, "seconds": seconds}
    figures = {name: curves_figure(curves, *about) for name, about in CURVES.items()}
    figures |= {"final_returns": final_figure(summary, runs), "steps_to_target": steps_figure(runs)}
    if len(welch):
        figures["welch"] = welch_figure(welch)
    # Each is from its first seed, not its best.
    readings = {record.model: record.reading for record in records[::-1] if record.reading}
    if readings:
        tables["probes"] = probe_table(dict(sorted(readings.items())))
        tables |= {model: pl.DataFrame(reading.rows) for model, reading in readings.items()}
    if "tree" in readings:
        figures["tree"] = tree_figure(readings["tree"])

    note = _describe(summary)
    save_table(summary, public / "summary.csv")
    for name, table in tables.items():
        save_table(table, public / "tables" / f"{name}.csv")
    for name, figure in figures.items():
        save_figure(figure, public / "figures" / name, note)
    linear = equations(readings["linear"]) if "linear" in readings else ""
    if linear:
        (public / "equations.txt").write_text(linear, encoding="utf-8")
    write_approximator_page(public, summary, note, linear)
    (out / "ending.txt").write_text(f"{note}\napproximators/report.html", encoding="utf-8")


def _order(record: Run) -> tuple[int, int, str, int]:
    place = [*LABELS, record.model].index(record.model)
    return list(TASKS).index(record.environment), place, record.model, record.seed


def _describe(summary: pl.DataFrame) -> str:
    sizes = []
    for (task, steps), rows in summary.group_by("environment", "steps", maintain_order=True):
        seeds = "–".join(map(str, sorted({min(rows["seeds"]), max(rows["seeds"])})))
        sizes.append(f"{task} {seeds} × {steps:,}")
    note = f"Seeds × steps: {'; '.join(sizes)}."
    if "short" not in summary["protocol"]:
        return note
    full = ", ".join(f"{task.full_steps:,}" for task in TASKS.values())
    return f"A short run, not the thesis's protocol of {FULL_SEEDS} seeds × {full} steps.\n{note}"

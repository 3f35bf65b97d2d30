"""Figures 9 to 12 of the sequencing thesis, each drawn from its table."""

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from lookahead.report.labels import policy_colour, policy_label
from lookahead.report.style import GREY, RED, new_figure, whole_numbers
from lookahead.study.thesis_runs import BP

SHADE = 0.16
LENGTH_AXIS = "Answers in the session"


def draw_session_lengths(lengths: pl.DataFrame) -> Figure:
    figure = new_figure("Test pupils' sessions on the target skill, by length", 9, 3.8)
    titles = {"logged": "In the log", "sampled": "Replayed in Task 2"}
    for axes, (column, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        counted = lengths.filter(pl.col(column) > 0)
        # An outline keeps a bar visible where lengths run into the thousands.
        axes.bar(counted["length"], counted[column], color=GREY, edgecolor=GREY, linewidth=0.4)
        axes.set(title=f"{title}: {counted[column].sum():,}", xlabel=LENGTH_AXIS, ylabel="Sessions")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(whole_numbers())
        _say_if_empty(axes, counted, "No sessions")
    return figure


def draw_training(name: str, curves: pl.DataFrame, runs: pl.DataFrame) -> Figure:
    """A panel for each grid point of one agent: a row per learning rate, a column per α."""
    rates, alphas = runs["rate"].unique().sort(descending=True), runs["alpha"].unique().sort()
    size = max(7.5, 3.2 * len(alphas)), 1.6 + 2.4 * len(rates)
    figure = new_figure(
        f"{policy_label(name)} in training: mean and standard deviation over seeds", *size
    )
    panels = figure.subplots(len(rates), len(alphas), sharex=True, sharey=True, squeeze=False)
    for rate, row in zip(rates, panels, strict=True):
        for alpha, axes in zip(alphas, row, strict=True):
            curve, own = (table.filter(rate=rate, alpha=alpha) for table in (curves, runs))
            chosen = " (chosen)" if own["chosen"].any() and panels.size > 1 else ""
            axes.set(title=f"Learning rate {rate:g}, α {alpha:g}{chosen}")
            axes.set(xlabel="Training steps", ylabel="Normalised ARAE")
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.label_outer()
            axes.axhline(0, color=GREY, linewidth=1)
            _band(axes, curve, "step", "arae", policy_colour(name))
            if lost := own["diverged_at"].count():
                warning = f"{lost} of {len(own)} seeds diverged"
                axes.text(0.98, 0.04, warning, color=RED, ha="right", transform=axes.transAxes)
    return figure


def draw_growth(by_length: pl.DataFrame, models: list[str]) -> Figure:
    figure = new_figure("Growth by session length: mean and standard deviation over sessions", 8)
    axes = figure.subplots()
    axes.set(xlabel=LENGTH_AXIS, ylabel="Mean DASP per answer")
    axes.xaxis.set_major_locator(whole_numbers())
    axes.axhline(0, color=GREY, linewidth=1)
    for model in models:
        colour, source = policy_colour(model), "logged" if model == BP else "simulated"
        if len(own := by_length.filter(model=model)):
            _band(axes, own, "length", "dasp", colour, f"{policy_label(model)}, {source}")
    if len(by_length):
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    _say_if_empty(axes, by_length, "No test pupil has a session on the target skill")
    return figure


def _band(axes: Axes, table: pl.DataFrame, x: str, y: str, colour: str, name: str = "") -> None:
    mean, spread = table[f"{y}_mean"], table[f"{y}_sd"].fill_null(0)
    axes.plot(table[x], mean, color=colour, marker="o", markersize=3, label=name)
    if len(table) == 1:  # A band needs two points.
        axes.errorbar(table[x], mean, spread, color=colour, capsize=6, alpha=0.6)
    axes.fill_between(table[x], mean - spread, mean + spread, color=colour, alpha=SHADE, lw=0)


def _say_if_empty(axes: Axes, table: pl.DataFrame, words: str) -> None:
    if table.is_empty():
        axes.set(xticks=[], yticks=[], ylim=(1, 2))
        axes.text(0.5, 0.5, words, color=GREY, ha="center", transform=axes.transAxes)

"""Figures that compare the approximators, with a panel for each task."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from lookahead.control.tasks import TASKS
from lookahead.report.style import BLUE, GREY, INK, PALETTE, RED, SKY, new_figure

LABELS = {
    "linear": "Linear",
    "neural": "Neural",
    "tree": "Tree",
    "forest": "Forest",
    "extra_trees": "Extra trees",
    "svr": "SVR",
    "knn": "kNN",
    "gp": "GP",
    "online_gp": "Online GP",
}
TARGETS: dict[str, float] = {name: task.target for name, task in TASKS.items()}
MARKERS = "os^vD<>PX*"
SIGNIFICANCE = 0.01


def curves_figure(curves: pl.DataFrame, title: str, line: str, band: bool) -> Figure:
    """`line` names a column. The band runs between the quartiles of the same returns."""
    figure, kind = _new(title, curves), line.partition("_")[0]
    models = _models(curves)
    for axes, task, rows in _panels(figure, curves):
        for place, model in enumerate(models):
            own = rows.filter(model=model)
            colour = PALETTE[place % len(PALETTE)]
            # The markers take turns, so that lines which coincide can still be seen.
            style, turns = f"-{MARKERS[place % len(MARKERS)]}", (place, len(models))
            axes.plot(own["step"], own[line], style, c=colour, markevery=turns, label=label(model))
            if band:
                low, high = own[f"{kind}_q25"], own[f"{kind}_q75"]
                axes.fill_between(own["step"], low, high, color=colour, alpha=0.12, linewidth=0)
        axes.axhline(TARGETS[task], color=INK, linestyle=":", linewidth=1, label="Target")
        axes.set(xlabel="Training steps", ylabel="Return")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def final_figure(summary: pl.DataFrame, runs: pl.DataFrame) -> Figure:
    figure = _new("Final return: interquartile mean with its 95% interval, and each run", summary)
    for axes, task, rows in _panels(figure, summary):
        for place, row in enumerate(rows.iter_rows(named=True)):
            finals = runs.filter(environment=task, model=row["model"])["final_return"]
            axes.plot(finals, np.full(len(finals), place), "|", color=GREY)
            axes.plot([row["iqm_low"], row["iqm_high"]], [place] * 2, color=BLUE, linewidth=2.5)
            axes.plot(row["iqm_return"], place, "o", color=BLUE)
        axes.axvline(TARGETS[task], color=INK, linestyle=":", linewidth=1)
        axes.set_xlabel("Return (dotted: the target)")
        _name_rows(axes, _models(rows))
    return figure


def steps_figure(runs: pl.DataFrame) -> Figure:
    figure = _new("Training steps until the target is first met, in the runs that meet it", runs)
    for axes, task, rows in _panels(figure, runs):
        for place, model in enumerate(_models(rows)):
            steps = rows.filter(model=model)["steps_to_target"]
            if steps.count():
                axes.boxplot(
                    steps.drop_nulls(),
                    positions=[place],
                    orientation="horizontal",
                    widths=0.6,
                    medianprops={"color": BLUE, "linewidth": 2},
                )
            axes.annotate(
                f"{steps.null_count()} of {len(steps)} fail",
                (1.01, place),
                xycoords=axes.get_yaxis_transform(),
                va="center",
                color=RED if steps.has_nulls() else GREY,
            )
        if not rows["steps_to_target"].count():
            axes.set_xlim(right=rows["steps"][0])
        axes.set_xlim(left=0)
        axes.set(title=f"{task} (target {TARGETS[task]})", xlabel="Training steps")
        _name_rows(axes, _models(rows))
    return figure


def welch_figure(welch: pl.DataFrame) -> Figure:
    title = "Welch's p-values on final returns: raw below the diagonal, Holm-corrected above"
    figure = _new(title, welch, panel_height=4.4)
    colours = ListedColormap([BLUE, SKY, "#F2F2F2"])
    levels = BoundaryNorm([0, SIGNIFICANCE, 0.05, 1], colours.N)
    for axes, _, rows in _panels(figure, welch):
        models = pl.concat([rows["model"], rows["other"]]).unique(maintain_order=True).to_list()
        grid = np.full((len(models),) * 2, np.nan)
        for one, other, raw, corrected in rows.select("model", "other", "p", "p_holm").rows():
            i, j = models.index(one), models.index(other)
            grid[j, i], grid[i, j] = raw, corrected
        image = axes.imshow(grid, colours, levels, aspect="auto")
        for i, j in np.argwhere(~np.isnan(grid)):
            text = "<.001" if grid[i, j] < 0.001 else f"{grid[i, j]:.3f}".lstrip("0")
            ink = "white" if grid[i, j] < SIGNIFICANCE else INK
            axes.text(j, i, text, ha="center", va="center", fontsize=8, color=ink)
        axes.set_xticks(range(len(models)), map(label, models), rotation=40, ha="right")
        axes.grid(False)
        _name_rows(axes, models)
    figure.colorbar(image, ax=figure.axes, shrink=0.3, label="p")
    return figure


def _new(title: str, table: pl.DataFrame, panel_height: float = 3.6) -> Figure:
    return new_figure(title, 12, 0.7 + panel_height * ((table["environment"].n_unique() + 1) // 2))


def _panels(figure: Figure, table: pl.DataFrame) -> Iterator[tuple[Axes, str, pl.DataFrame]]:
    tasks = [task for task in TASKS if task in table["environment"]]
    for place, task in enumerate(tasks, start=1):
        axes = figure.add_subplot((len(tasks) + 1) // 2, min(2, len(tasks)), place, title=task)
        yield axes, task, table.filter(environment=task)


def _name_rows(axes: Axes, models: list[str]) -> None:
    axes.set_yticks(range(len(models)), map(label, models))
    axes.set_ylim(len(models) - 0.5, -0.5)


def _models(table: pl.DataFrame) -> list[str]:
    return table["model"].unique(maintain_order=True).to_list()


def label(model: str) -> str:
    return LABELS.get(model, model.rpartition(".")[2])

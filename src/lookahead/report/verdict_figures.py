"""Who gains how much: by horizon, by judge, by pupil and by part of the session."""

from itertools import cycle

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lookahead.report.labels import GAIN_AXIS, model_label, policy_colour, policy_label
from lookahead.report.style import GREY, INK, new_figure
from lookahead.study import names

ESTIMATE = "gain", "gain_low", "gain_high"
LEAST_REACH = 2  # In 100. Without it, an axis would blow up noise to fill the figure.


def draw_gain_by_horizon(table: pl.DataFrame, lead: str, healthy: list[str]) -> Figure:
    figure = new_figure("Gain by how far the planner looks ahead", 5.6, 4.2)
    axes, horizons = figure.subplots(), table["horizon"].unique().sort()
    others = zip([judge for judge in healthy if judge != lead], cycle("s^vD"))
    for place, (judge, marker) in enumerate([(lead, "o"), *others]):
        own = table.filter(judge=judge)
        gain, low, high = (100 * own[column] for column in ESTIMATE)
        axes.errorbar(
            horizons.search_sorted(own["horizon"]) + 0.09 * place,
            gain,
            [gain - low, high - gain],
            color=GREY if place else policy_colour(names.PLANNER),
            marker=marker,
            markersize=4 if place else 7,
            linewidth=0.8 if place else 2.2,
            zorder=2 if place else 3,
            label=model_label(judge) + " (lead judge)" * (not place and judge in healthy),
        )
    axes.axhline(0, color=INK, linewidth=1)
    axes.set_xticks(range(len(horizons)), map(str, horizons))
    axes.set(xlabel="Exercises ahead (bars: 95% intervals)", ylabel=GAIN_AXIS.replace(", ", ",\n"))
    axes.set(xlim=(-0.4, len(horizons) - 0.5), ylim=_wide_enough(*axes.get_ylim()))
    axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=3, columnspacing=1, fontsize=9)
    return figure


def draw_policies(table: pl.DataFrame, healthy: list[str]) -> Figure:
    table = table.filter(pl.col("policy") != names.RULE)
    policies, judges = (table[key].unique(maintain_order=True) for key in ("policy", "judge"))
    size = max(8, 2 + 2 * len(judges)), 1.7 + 0.27 * len(policies)
    figure = new_figure("Every policy under every judge, with 95% intervals", *size)
    panels = figure.subplots(1, len(judges), sharex=True, sharey=True, squeeze=False)[0]
    for judge, axes in zip(judges, panels, strict=True):
        own = table.filter(judge=judge)
        _intervals(axes, own.select(ESTIMATE), [*map(policy_colour, own["policy"])])
        axes.set_title(model_label(judge) + " (unwell: no vote)" * (judge not in healthy))
        axes.set_facecolor("white" if judge in healthy else "#F3F3F3")
    panels[0].set_yticks(range(len(policies)), map(policy_label, policies))
    panels[len(panels) // 2].set_xlabel(GAIN_AXIS)
    return figure


def draw_prior_knowledge(table: pl.DataFrame, policy: str) -> Figure:
    figure = new_figure(f"Who gains most: {policy_label(policy)}", 6.4, 2.6)
    axes = figure.subplots(subplot_kw={"xlabel": GAIN_AXIS})
    _intervals(axes, table.select(ESTIMATE), [policy_colour(policy)] * len(table))
    thirds = [
        f"{third.capitalize()} third\n({chance:.0%} right before)"
        for third, chance in table.select("third", "prior_chance").rows()
    ]
    axes.set_yticks(range(len(table)), thirds)
    return figure


def draw_parts(table: pl.DataFrame, policy: str) -> Figure:
    figure = new_figure(f"Which exercises matter most: {policy_label(policy)}", 6.4, 2.6)
    axes = figure.subplots()
    axes.set_xlabel("Right answers in 100 lost if the 80% rule takes over")
    _intervals(axes, table.drop("part"), [policy_colour(policy)] * len(table))
    axes.set_yticks(range(len(table)), [f"{part.capitalize()} quarter" for part in table["part"]])
    return figure


def _intervals(axes: Axes, estimates: pl.DataFrame, colours: list[str]) -> None:
    """A row for each (value, low, high), from the top."""
    value, low, high = (100 * estimates.to_numpy()).T
    axes.axvline(0, color=INK, linewidth=1)
    axes.hlines(range(len(value)), low, high, colours, linewidth=2)
    axes.scatter(value, range(len(value)), c=colours, zorder=3)
    axes.update_datalim([(-LEAST_REACH, 0), (LEAST_REACH, 0)])
    axes.set_ylim(len(value) - 0.5, -0.5)


def _wide_enough(low: float, high: float) -> tuple[float, float]:
    return min(low, -LEAST_REACH), max(high, LEAST_REACH)

"""The two models that a person can read, on CartPole: linear equations and a drawn tree."""

from itertools import count
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from lookahead.control.readings import ACTIONS, FEATURES, PROBES, Reading
from lookahead.report.style import BLUE, GREY, INK, new_figure


def equations(linear: Reading) -> str:
    lines = []
    for action in ACTIONS:
        constant, *terms = linear.rows
        lines.append(f"q(push {action}) = {constant[action]:.2f}")
        lines += [f"    {term[action]:+8.2f} {term['term']}" for term in terms]
    return "\n".join(lines) + "\n"


def probe_table(readings: dict[str, Reading]) -> pl.DataFrame:
    """Each model's values of pushing left and right, in a few simple states."""
    columns = dict(zip(FEATURES, PROBES.T.tolist(), strict=True))
    for model, reading in readings.items():
        for action, values in zip(ACTIONS, zip(*reading.probe_values, strict=True), strict=True):
            columns[f"{model}_{action}"] = list(values)
    return pl.DataFrame(columns)


def tree_figure(tree: Reading) -> Figure:
    """The root is at the left and each leaf has a line, so that a deep tree stays legible."""
    nodes, lines = tree.rows, count()
    figure = new_figure(
        "The last tree fitted on CartPole, in its first run", 15, 1.2 + 0.14 * len(nodes)
    )
    axes = figure.add_subplot()
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": GREY}

    def draw(node: dict[str, Any], depth: int) -> float:
        if node["feature"] is None:
            line, text, ink = float(next(lines)), f"{node['value']:.1f}", BLUE
        else:
            yes, no = (draw(nodes[node[side]], depth + 1) for side in ("above", "at_most"))
            axes.plot([depth + 1, depth, depth, depth + 1], [yes, yes, no, no], color=GREY, lw=0.8)
            line, text, ink = (yes + no) / 2, _question(node), INK
        axes.text(depth, line, text, ha="center", va="center", fontsize=8, color=ink, bbox=box)
        return line

    draw(nodes[0], 0)
    axes.set_title("Go up for yes and down for no. The leaves are Q-values.")
    axes.set_ylim(next(lines), -1)
    axes.set_axis_off()
    return figure


def _question(node: dict[str, Any]) -> str:
    feature = node["feature"]
    return f"push {feature}?" if feature in ACTIONS else f"{feature} > {node['threshold']:.3g}?"

"""The prerequisite map and the readable tree."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lookahead.report.labels import policy_colour, shortened
from lookahead.report.style import GREY, INK, new_figure
from lookahead.study import names
from lookahead.study.links import PREREQUISITE, TRANSFER, leading_to

MOST_SKILLS = 9
BOX = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": GREY}
LINKS = {PREREQUISITE: (INK, "must come first"), TRANSFER: ("#44AA99", "also teaches")}


def draw_prerequisites(links: pl.DataFrame, target: str) -> Figure:
    distance = leading_to(links, target, MOST_SKILLS)
    columns = [[s for s in distance if distance[s] == d] for d in range(max(distance.values()) + 1)]
    tallest = max(map(len, columns))
    figure = new_figure(
        "What the target skill builds on", max(6.4, 1.9 * len(columns)), 1.7 + 0.7 * tallest
    )
    axes, boxes = figure.subplots(), {}
    for depth, column in enumerate(columns):
        for row, skill in enumerate(column):
            box = BOX | ({"edgecolor": INK, "linewidth": 2} if skill == target else {})
            place = -depth, row - (len(column) - 1) / 2
            words = fill(shortened(skill, 40), 16)
            boxes[skill] = axes.text(*place, words, ha="center", va="center", size=9, bbox=box)
    for link in links.filter(
        pl.col("skill", "helps").is_in(list(boxes)).pipe(pl.all_horizontal)
    ).iter_rows(named=True):
        tail, head = boxes[link["skill"]], boxes[link["helps"]]
        is_direct = distance[link["skill"]] == distance[link["helps"]] + 1
        bend = (0 if is_direct else 0.3) + 0.15 * (link["kind"] == TRANSFER)
        arrow = {
            "arrowstyle": "-|>",
            "connectionstyle": f"arc3,rad={bend}",
            "color": LINKS[link["kind"]][0],
            "linewidth": 0.6 + 2.4 * link["strength"],
            "linestyle": "-" if link["steady"] else ":",
            "patchA": tail.get_bbox_patch(),
            "patchB": head.get_bbox_patch(),
        }
        axes.annotate("", head.get_position(), tail.get_position(), arrowprops=arrow, zorder=4)
    axes.set(xlim=(0.5 - len(columns), 0.5), ylim=(tallest / 2 + 0.2, -tallest / 2 - 0.2))
    axes.set_axis_off()
    if len(boxes) == 1:
        axes.set_title("The logs show no skill that it builds on.", loc="left")
    else:
        keys = [Line2D([], [], color=colour, label=label) for colour, label in LINKS.values()]
        keys.append(Line2D([], [], color=GREY, linestyle=":", label="not in every refit"))
        axes.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, fontsize=9)
    return figure


def tree_table(questions: dict[str, Any], skills: list[str]) -> pl.DataFrame:
    """A row for each node, as in an outline. `if_above` is the answer to its parent's question."""

    def outline(node: dict[str, Any], depth: int, answer: str | None) -> Iterator[dict[str, Any]]:
        yield {"depth": depth, "if_above": answer, "then": _in_words(node, skills)}
        for branch in ("yes", "no") if "yes" in node else ():
            yield from outline(node[branch], depth + 1, branch)

    return pl.DataFrame(outline(questions, 0, None), schema_overrides={"if_above": pl.String})


def draw_tree(table: pl.DataFrame, share_kept: float | None) -> Figure:
    figure = new_figure("A tree that a teacher can read", 7.5, 1.3 + 0.36 * len(table))
    axes, latest = figure.subplots(), {}
    for row, (depth, answer, words) in enumerate(table.rows()):
        latest[depth], is_leaf = row, not words.endswith("?")
        box = BOX | ({"edgecolor": policy_colour(names.TREE), "linewidth": 1.6} if is_leaf else {})
        axes.text(depth, row, words, va="center", size=9, bbox=box)
        if answer:
            corner = depth - 0.85
            axes.plot([corner, corner, depth], [latest[depth - 1], row, row], color=GREY, lw=1)
            axes.text(corner + 0.12, row - 0.08, answer, size=8, va="bottom")
    axes.set(xlim=(-0.15, 13), ylim=(len(table) - 0.4, -0.6))
    axes.set_axis_off()
    verdict = "The planner has no detectable gain for it to keep."
    if share_kept is not None:
        verdict = f"It keeps {share_kept:.0%} of the planner's gain."
    axes.set_title(verdict, loc="left")
    return figure


def _in_words(node: dict[str, Any], skills: list[str]) -> str:
    if "serve" in node:
        skill = shortened(skills[node["serve"]])
        return f"Serve “{skill}”, with about {node['aim']:.0%} chance of success"
    if "skill" in node:
        skill = shortened(skills[node["skill"]])
        return f"Is the pupil's chance in “{skill}” above {node['chance']:.0%}?"
    return f"Are more than {node['steps_left']} exercises left?"

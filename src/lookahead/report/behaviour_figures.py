"""What policies serve through a session."""

import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from lookahead.report.labels import policy_label, shortened
from lookahead.report.style import new_figure, whole_numbers

# From Paul Tol's muted palette, so that no skill has a policy's colour.
SKILL_COLOURS, OTHER_COLOUR = ("#332288", "#44AA99", "#DDCC77", "#882255"), "#BBBBBB"
STEP_AXIS = "Place in the session"

Colours = dict[str | None, str]


def skill_colours(by_step: pl.DataFrame, target: str) -> Colours:
    others = sorted(set(by_step["skill"].drop_nulls()) - {target})
    colours: Colours = dict(zip([target, *others], SKILL_COLOURS, strict=False))
    return colours | ({None: OTHER_COLOUR} if by_step["skill"].has_nulls() else {})


def draw_skills_by_step(table: pl.DataFrame, colours: Colours) -> Figure:
    figure = new_figure("The skills that each policy serves", 8, 3.2)
    policies = table["policy"].unique(maintain_order=True)
    panels = figure.subplots(1, len(policies), sharex=True, sharey=True, squeeze=False)[0]
    for policy, axes in zip(policies, panels, strict=True):
        own = table.filter(policy=policy)
        below = dict.fromkeys(own["step"], 0.0)
        for skill, colour in colours.items():
            for step, share in own.filter(pl.col("skill").eq_missing(skill))[
                "step", "share"
            ].rows():
                axes.bar(step, share, 0.9, below[step], color=colour)
                below[step] += share
        axes.set(title=policy_label(policy), xlabel=STEP_AXIS, ylim=(0, 1))
        axes.xaxis.set_major_locator(whole_numbers())
        axes.grid(False)
    panels[0].set_ylabel("Share of pupils")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    _name_skills(figure, colours)
    return figure


def draw_example_sessions(table: pl.DataFrame, colours: Colours) -> Figure:
    figure = new_figure("Three simulated pupils: filled is right, hollow is wrong", 8, 4.3)
    examples = table.partition_by("example")
    panels = figure.subplots(len(examples), sharex=True, squeeze=False)[:, 0]
    for own, axes in zip(examples, panels, strict=True):
        policies = own["policy"].unique(maintain_order=True).to_list()
        edges = [colours[skill] for skill in own["skill"]]
        faces = [
            edge if right else "white" for edge, right in zip(edges, own["correct"], strict=True)
        ]
        rows = [*map(policies.index, own["policy"])]
        size = min(90, 36_000 / own["step"].n_unique() ** 2)
        axes.scatter(own["step"], rows, size, faces, edgecolors=edges, linewidths=1.8)
        axes.set_yticks(range(len(policies)), map(policy_label, policies))
        axes.set_title(f"A {own['example'][0]} pupil", loc="left")
        axes.set_ylim(len(policies) - 0.4, -0.6)
        axes.grid(False)
    panels[-1].set_xlabel(STEP_AXIS)
    panels[-1].xaxis.set_major_locator(whole_numbers())
    _name_skills(figure, colours)
    return figure


def _name_skills(figure: Figure, colours: Colours) -> None:
    labels = ["Other skills" if skill is None else shortened(skill, 22) for skill in colours]
    labels[0] += "\n(the target)"
    patches = [Patch(color=colour) for colour in colours.values()]
    figure.legend(patches, labels, loc="outside right center", fontsize=9, handlelength=1)

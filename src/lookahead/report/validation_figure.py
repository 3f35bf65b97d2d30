"""Each simulated school's verdict beside its truth."""

import polars as pl
from matplotlib.figure import Figure

from lookahead.report.style import GREY, PALETTE, new_figure


def draw_validation(schools: pl.DataFrame) -> Figure:
    figure = new_figure("The verdict beside the truth, in simulated schools", 10, 4.4)
    estimates, gaps = figure.subplots(1, 2)
    estimates.axline((0, 0), slope=1, color=GREY, linewidth=1)
    estimates.set(xlabel="True gain over the 80% rule", ylabel="Reported gain, with its interval")
    gaps.set(
        xlabel="Pupils in the log",
        ylabel="Share of the oracle's gain that is exported",
        xscale="log",
    )
    kinds = schools.group_by("kind", maintain_order=True)
    for place, ((kind,), own) in enumerate(kinds):
        style = {
            "color": PALETTE[place],
            "marker": "os^vD"[place],
            "markersize": 4,
            "linestyle": "",
        }
        judged = own.drop_nulls("gain")
        estimates.vlines(
            judged["true_gain"],
            judged["gain_low"],
            judged["gain_high"],
            color=PALETTE[place],
            alpha=0.4,
        )
        estimates.plot(judged["true_gain"], judged["gain"], label=kind, **style)
        gaps.plot(own["pupils"] * 1.07 ** (place - 1.5), own["gap_closed"], **style)
    insider = schools.select(pl.mean("gap_closed_by_insider")).item()
    if insider is not None:
        gaps.axhline(insider, color=GREY, linestyle="--", label="The insider, on average")
        gaps.legend(loc="upper left")
    sizes = schools.drop_nulls("gap_closed")["pupils"].unique().to_list()
    gaps.set_xticks(sizes, [f"{size:,}" for size in sizes])
    gaps.set(ylim=(-0.05, 1))
    gaps.minorticks_off()
    estimates.legend()
    return figure

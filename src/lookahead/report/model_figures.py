"""How well the pupil models predict."""

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lookahead.report.labels import model_label
from lookahead.report.style import GREY, INK, new_figure


def draw_calibration(bins: pl.DataFrame, scores: pl.DataFrame) -> Figure:
    figure = new_figure("Do the models' chances come true? Test pupils; area is answers", 8, 3)
    panels = figure.subplots(1, len(scores), sharex=True, sharey=True)
    for (model, auc), axes in zip(scores["model", "auc"].rows(), panels, strict=True):
        own = bins.filter(model=model)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=1)
        area = 4 + 250 * own["answers"] / own["answers"].sum()
        axes.scatter(own["chance"], own["share_correct"], area, INK, clip_on=False, zorder=3)
        axes.set_title(model_label(model) + (f": AUC {auc:.3f}" if auc else ""))
        axes.set(xlabel="Predicted chance, %", xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1])
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, symbol=""))
    panels[0].set_ylabel("Answers that were right, %")
    return figure

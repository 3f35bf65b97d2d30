"""One look for every figure, and the two ways in which results leave: pictures and tables."""

from pathlib import Path

import matplotlib as mpl
import polars as pl
from matplotlib import rcsetup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lookahead.tables import without_formulas

# Okabe and Ito's palette, which survives the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, YELLOW, INK, GREY = "#56B4E9", "#CC79A7", "#F0E442", "#222222", "#8A8A8A"
PALETTE = (BLUE, ORANGE, GREEN, RED, SKY, PINK, INK, GREY, YELLOW)

mpl.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.grid": True,
        "axes.prop_cycle": rcsetup.cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10.5,
        "figure.titlesize": 12,
        "figure.titleweight": "bold",
        "font.size": 10,
        "grid.color": "#E8E8E8",
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "lookahead",  # The same figure gives the same bytes.
        "text.parse_math": False,  # A skill named "$5 and $10" is text.
    }
)


def new_figure(title: str, width: float = 7.5, height: float = 4.2) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left")
    return figure


def whole_numbers() -> MaxNLocator:
    return MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def save_figure(figure: Figure, stem: Path, note: str = "") -> None:
    """Write PNG and SVG, with a footnote that says what the figure was made from."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    if note:
        figure.supxlabel(note, x=0.01, ha="left", fontsize=8, color="#555555")
    figure.savefig(stem.with_name(f"{stem.name}.png"), dpi=130)
    figure.set_layout_engine("none")  # Laid out once, for both formats.
    figure.savefig(stem.with_name(f"{stem.name}.svg"), metadata={"Date": None})


def save_table(table: pl.DataFrame, path: Path) -> None:
    """Write CSV in which a spreadsheet finds no formula."""
    path.parent.mkdir(parents=True, exist_ok=True)
    without_formulas(table).write_csv(path)

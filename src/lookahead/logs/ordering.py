"""Each pupil's answers in the order in which they were given."""

import polars as pl

from lookahead.logs.exercises import joined_skills
from lookahead.logs.ledger import Ledger


def equals_previous(*columns: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in columns)


def with_usable_times(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Without `time` if it says nothing. An answer that lacks one stays where its place is sure."""
    if "time" not in rows or rows["time"].min() == rows["time"].max():
        return rows.drop("time", strict=False)
    if not rows["time"].has_nulls():
        return rows
    time = pl.col("time")
    is_sorted = (time >= time.cum_max()).all() & (pl.min("file") == pl.max("file"))
    is_sure = (is_sorted | (time.count() == 0)).over("pupil")
    rows = ledger.drop(rows, rows.select(time.is_null() & ~is_sure).to_series(), "no time")
    if untimed := rows["time"].null_count():
        ledger.notes.append(f"{untimed:,} answers have no time, and keep their place in the file.")
    return rows.with_columns(time.forward_fill().backward_fill().over("pupil"))


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Empties `rows` column by column, so that a large log is never in memory twice."""
    rank = _rank(rows["pupil"], rows["pupil"].unique().sort())
    keys = pl.DataFrame([rank, *(rows[key] for key in ("time", "order") if key in rows)])
    if "time" in rows and rows["file"].min() != rows["file"].max():
        # Ties keep file order, and between files that must not hang on what they are called.
        starts = rows.group_by("file").agg(pl.min("time")).sort("time", "file")["file"]
        keys = keys.with_columns(_rank(rows["file"], starts))
    order = keys.select(pl.arg_sort_by(keys.columns, maintain_order=True)).to_series()
    del keys, rank
    return pl.DataFrame([rows.drop_in_place(name).rechunk().gather(order) for name in rows.columns])


def _rank(column: pl.Series, ranking: pl.Series) -> pl.Series:
    return column.replace_strict(ranking, pl.int_range(len(ranking), dtype=pl.UInt32, eager=True))


def with_skill_rows_joined(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """One row for an answer that its format spreads over a row for each skill."""
    same = [name for name in ("file", "pupil", "exercise", "order") if name in rows]
    adds = rows.select(
        pl.col("may_add_skill").fill_null(False) & equals_previous(*same)
    ).to_series()
    if "skill" in rows and adds.any():
        answer = (~adds).cum_sum()
        spread = adds | adds.shift(-1, fill_value=False)
        parts = rows.select("skill", answer=answer).filter(spread)
        skills = parts.group_by("answer", maintain_order=True).agg(joined_skills())["skill"]
        rows = rows.with_columns(rows["skill"].scatter((spread & ~adds).arg_true(), skills))
    return ledger.drop(rows, adds, "further row of one answer")

"""Skills and right options that come from a separate table of exercises."""

import polars as pl

from lookahead.errors import InputError
from lookahead.logs.ledger import Ledger


def with_exercise_table(rows: pl.DataFrame, table: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Fill in what the answers leave open. The table may give an exercise a row for each skill."""
    name = ledger.names[table["file"][0]]
    table = table.drop_nulls("exercise")
    if len(table) > 2 * table.drop("row").n_unique():
        raise InputError(
            f"{name} lists its exercises again and again, like a log, but no column names the "
            "pupil. Name it with logs.columns.pupil in params.yaml."
        )
    facts = [joined_skills()] * ("skill" in table)
    facts += [pl.col("key").drop_nulls().first()] * ("key" in table)
    table = table.group_by("exercise").agg(facts)
    found = rows.select("exercise").join(
        table.with_columns(listed=True), "exercise", "left", maintain_order="left"
    )
    if not found["listed"].any():
        raise InputError(
            f"{name} is read as a table of exercises, but none of them is in the logs. "
            "Make the ids agree, or take the file out."
        )
    if unlisted := found["listed"].null_count():
        ledger.notes.append(f"{unlisted:,} rows have an exercise that the exercise table lacks.")
    for fact in table.columns[1:]:
        rows = rows.with_columns(rows[fact].fill_null(found[fact]) if fact in rows else found[fact])
    return rows


def joined_skills() -> pl.Expr:
    """All the skills of a group of rows, in one cell."""
    skills = pl.col("skill").cast(pl.String).str.split(";").explode().drop_nulls().unique().sort()
    return skills.str.join(";").replace("", None).cast(pl.Categorical)


def graded(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Compare the option that the pupil chose with the right one."""
    if "key" not in rows:
        if (
            "correct" in rows
            and not (rows["given"].is_not_null() & rows["correct"].is_null()).any()
        ):
            return rows
        name = ledger.names[rows["file"][rows["given"].is_not_null().arg_max() or 0]]
        raise InputError(
            f"{name} says which option was chosen, but not which is right. Put the exercise "
            "table (EdNet's questions.csv) beside it, and read them together."
        )
    correct = (rows["given"] == rows["key"]).cast(pl.Int8)
    return rows.with_columns(
        correct=rows["correct"].fill_null(correct) if "correct" in rows else correct
    )

"""Answers that two files share."""

import polars as pl

from lookahead.logs.ledger import Ledger
from lookahead.logs.times import FIRST_REAL_TIME

ALIKE = ("pupil", "exercise", "correct")


def without_overlap(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Keep once what an id or a real time shows to be one answer. Report what only looks so."""
    alike = _in_several_files(rows)
    if not alike.any():
        return rows
    evidence = _evidence(rows, alike)
    suspects = rows.select("file", *ALIKE).filter(alike)
    suspects = suspects.with_columns(evidence=evidence)
    # Equal rows within a file are separate attempts: the second matches only another second.
    same = [*ALIKE, "evidence"]
    attempt = pl.int_range(pl.len(), dtype=pl.UInt32).over("file", *same)
    again = suspects.select(~pl.struct(*same, attempt=attempt).is_first_distinct()).to_series()
    if doubtful := evidence.has_nulls() and _unproven(suspects):
        ledger.notes.append(
            f"{doubtful:,} answers equal one in an earlier file, with no id or exact time to show "
            "whether they are the same. All are kept: if the files overlap, take the overlap out."
        )
    copies = alike.clone().scatter(alike.arg_true(), again & evidence.is_not_null())
    return ledger.drop(rows, copies, "also in another file")


def _in_several_files(rows: pl.DataFrame) -> pl.Series:
    """Whether each row has its equal in another file. A hash keeps this small in memory."""
    keyed = rows.select("file", key=pl.struct(ALIKE).hash())
    repeated = keyed["key"].is_duplicated()
    spread = pl.min("file").over("key") != pl.max("file").over("key")
    return repeated.scatter(repeated.arg_true(), keyed.filter(repeated).select(spread).to_series())


def _evidence(rows: pl.DataFrame, alike: pl.Series) -> pl.Series:
    """For the rows that are alike, a number that only copies of one answer share, or null."""
    if "answer_id" in rows and not rows["answer_id"].has_nulls() and _ids_are_lasting(rows):
        return rows["answer_id"].filter(alike).reinterpret(signed=True)
    if "time" not in rows:
        return pl.Series(dtype=pl.Int64).extend_constant(None, int(alike.sum()))
    time = pl.col("time")
    # A count of steps, a bare date or one time for the whole export would match by chance.
    has_clocks = (time != time.dt.truncate("1d")).any().over("file")
    varies = time.min() != time.max()
    real = pl.when(has_clocks & varies & (time >= FIRST_REAL_TIME)).then(time.to_physical())
    return rows.select(real).to_series().filter(alike)


def _ids_are_lasting(rows: pl.DataFrame) -> bool:
    """Row numbers that start again in each export give one id to different answers."""
    shared = rows.filter(rows["answer_id"].is_duplicated())
    return shared["answer_id"].n_unique() == shared.n_unique(["answer_id", "pupil", "exercise"])


def _unproven(suspects: pl.DataFrame) -> int:
    later = pl.col("file") != pl.first("file").over(ALIKE)
    return suspects.select((later & pl.col("evidence").has_nulls().over(ALIKE)).sum()).item()

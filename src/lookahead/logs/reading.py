"""Exports in, one answer table out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lookahead.logs.files import find_logs
from lookahead.logs.settings import LogSettings

USUAL = {"user_id": "pupil", "item_id": "exercise", "skill_id": "skill", "timestamp": "time"}


@dataclass(frozen=True)
class Reading:
    answers: pl.DataFrame

    def summary(self) -> dict[str, Any]:
        answers = self.answers
        skills = answers.get_column("skill", default=pl.Series([], dtype=pl.String))
        return {
            "answers": len(answers),
            "pupils": answers["pupil"].n_unique(),
            "exercises": answers["exercise"].n_unique(),
            "skills": skills.unique().drop_nulls().str.split(";").explode().n_unique(),
            "correct": answers["correct"].sum(),
            "dropped": {},
        }

    def sources(self) -> list[dict[str, Any]]:
        """Each format with its `columns` by role and its number of `files`, but no file's name."""
        return []


def read_logs(paths: str | Path | Sequence[str | Path], **options: Any) -> pl.DataFrame:
    given = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    return read(given, LogSettings(**options)).answers


def read(paths: Sequence[Path], settings: LogSettings) -> Reading:
    files = [file for path in paths for file in (find_logs(path) if path.is_dir() else [path])]
    tables = [
        pl.read_parquet(file)
        if file.suffix == ".parquet"
        else pl.read_csv(file, separator="\t" if file.suffix == ".tsv" else ",", infer_schema=False)
        for file in files
    ]
    return Reading(tidy(pl.concat(tables).rename(USUAL, strict=False), settings))


def tidy(table: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    table = table.cast({"pupil": pl.String, "exercise": pl.String, "correct": pl.Int8})
    if "time" not in table:
        return table.sort("pupil", maintain_order=True)
    time = table["time"]
    if time.dtype == pl.String:
        numbers = time.cast(pl.Int64, strict=False)
        time = time.str.to_datetime() if numbers.has_nulls() else numbers
    if time.dtype.is_numeric():
        time = time * 1_000_000
    table = table.with_columns(time.cast(pl.Datetime("us")))
    return table.sort("pupil", "time", maintain_order=True)


def drop_retries(answers: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    again = pl.all_horizontal(
        pl.col("pupil", "exercise").eq_missing(pl.col("pupil", "exercise").shift())
    )
    return answers if settings.retries == "keep" else answers.filter(~again)

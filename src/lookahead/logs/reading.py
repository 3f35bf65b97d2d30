"""Exports in, one answer table out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lookahead.errors import InputError
from lookahead.logs import limits
from lookahead.logs.answers import answers_of
from lookahead.logs.exercises import with_exercise_table
from lookahead.logs.files import find_logs
from lookahead.logs.gathering import Pile, gather
from lookahead.logs.layout import Layout, layout_of, refuse_unknown_names
from lookahead.logs.ledger import Ledger
from lookahead.logs.ordering import equals_previous
from lookahead.logs.rows import rows_of
from lookahead.logs.settings import LogSettings
from lookahead.validation import validated

RETRY_WITHIN = timedelta(minutes=30)

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Reading:
    """The answer table and how it was read. Nothing but `answers` names a pupil or a file."""

    answers: pl.DataFrame
    dropped: dict[str, int]  # Rows, by cause.
    notes: list[str]  # What a user should know, in sentences.
    formats: list[tuple[Layout, int]]  # With the number of files that have each.

    @cached_property
    def skills(self) -> int:
        if "skill" not in self.answers:
            return 0
        cells = self.answers["skill"].unique().drop_nulls().cast(pl.String)
        return cells.str.split(";").explode().n_unique()

    def summary(self) -> dict[str, Any]:
        return {
            "answers": len(self.answers),
            "pupils": self.answers["pupil"].n_unique(),
            "exercises": self.answers["exercise"].n_unique(),
            "skills": self.skills,
            "correct": self.answers["correct"].sum(),
            "dropped": self.dropped,
        }

    def sources(self) -> list[dict[str, Any]]:
        return [
            {"format": layout.format.name, "files": files, "columns": layout.columns()}
            for layout, files in self.formats
        ]


def read_logs(paths: AnyPath | Sequence[AnyPath], **options: Any) -> pl.DataFrame:
    """The answer table of some files or folders. The options are those of `logs:` in params.yaml."""
    settings = validated(LogSettings, options, "read_logs")
    paths = [paths] if isinstance(paths, str | PathLike) else paths
    return with_plain_text(read([Path(path) for path in paths], settings).answers)


def read(paths: Sequence[Path], settings: LogSettings) -> Reading:
    files, ledger = _files_under(paths), Ledger()
    name = str(files[0]) + f" and {len(files) - 1:,} more" * (len(files) > 1)
    piles = sorted(gather(files, settings, ledger), key=lambda pile: not pile.layout.holds_answers)
    logs = [pile for pile in piles if pile.layout.holds_answers]
    if not logs:
        raise InputError(
            f"{name}: no table has both pupils and right or wrong, so there are no answers."
        )
    refuse_unknown_names([pile.layout for pile in piles], settings.columns, name)
    if any(len(rows) for pile in logs for rows in pile.rows):
        answers = answers_of(_joined(piles, ledger), settings, ledger)
    else:
        answers = pl.DataFrame()
    if answers.is_empty():
        causes = ", ".join(f"{cause}: {rows:,}" for cause, rows in ledger.dropped.items())
        why = f"Every row is dropped ({causes})" if causes else "There are no rows below the header"
        raise InputError(f"{name}: no answers. {why}.")
    notes = [*ledger.notes, *_doubts(piles)]
    reading = Reading(
        answers, dict(ledger.dropped), notes, [(pile.layout, pile.files) for pile in piles]
    )
    _refuse_unfit(name, reading, settings)
    return reading


def tidy(table: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    """A history in memory, through the same rules as a file. It may be empty."""
    if table.is_empty():
        return pl.DataFrame(schema={"pupil": pl.String, "exercise": pl.String, "correct": pl.Int8})
    layout = layout_of("history", tuple(table.columns), settings.columns)
    if not layout.holds_answers:
        raise InputError('history needs the columns "pupil", "exercise" and "correct".')
    if settings.columns.correct and layout.columns().get("correct") not in settings.columns.correct:
        settings = settings.model_copy(update={"pass_mark": None})  # These are not the marks.
    ledger = Ledger(["history"], [lambda row: f"row {row + 1}"])
    row = pl.int_range(len(table), dtype=pl.UInt32, eager=True)
    batch = {"file": row * 0, "row": row} | {str(at): table.to_series(at) for at in layout.used}
    rows = rows_of(pl.DataFrame(batch), layout, settings, ledger)
    return with_plain_text(answers_of(rows, settings, ledger))


def drop_retries(answers: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    """Leave out answers to the exercise that the pupil has only just answered."""
    if settings.retries == "keep" or _exercises_are_skills(answers):
        return answers
    retry = equals_previous(*(name for name in ("pupil", "exercise", "session") if name in answers))
    if "time" in answers:
        retry &= (pl.col("time").diff() <= RETRY_WITHIN).fill_null(True)
    return answers.filter(~retry)


def with_plain_text(answers: pl.DataFrame) -> pl.DataFrame:
    return answers.cast({pl.Categorical: pl.String})


def _exercises_are_skills(answers: pl.DataFrame) -> bool:
    return "skill" in answers and answers["exercise"].eq_missing(answers["skill"]).all()


def _files_under(paths: Sequence[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        for file in find_logs(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    if not files:
        raise InputError(f"There is no log in {', '.join(map(str, paths)) or 'an empty list'}.")
    return list(files.values())


def _joined(piles: list[Pile], ledger: Ledger) -> pl.DataFrame:
    """Empties the piles, so that their memory is freed as the rows change."""
    batches: list[pl.DataFrame] = []
    exercises: list[pl.DataFrame] = []
    for pile in piles:
        (batches if pile.layout.holds_answers else exercises).extend(filter(len, pile.rows))
        pile.rows.clear()
    rows = pl.concat(batches, how="diagonal", rechunk=False)
    if not rows["file"].is_sorted():  # Files with different headers may take turns.
        rows = rows.sort("file", maintain_order=True)
    if exercises:
        rows = with_exercise_table(rows, pl.concat(exercises, how="diagonal"), ledger)
    return rows


def _doubts(piles: list[Pile]) -> list[str]:
    notes = []
    if any(not name.startswith("utf") for pile in piles for name in pile.encodings):
        notes += ["Some text is not Unicode. If names look wrong, set logs.encoding."]
    if any("exercise" not in pile.layout.positions for pile in piles):
        notes += ["No column names the exercise, so each skill counts as one exercise."]
    return notes


def _refuse_unfit(name: str, reading: Reading, settings: LogSettings) -> None:
    counts = reading.summary()
    for what, most in (("exercises", limits.MOST_EXERCISES), ("skills", limits.MOST_SKILLS)):
        if counts[what] > most:
            raise InputError(
                f"{name}: {counts[what]:,} {what} are more than the limit of {most:,}. "
                "Is the right column in logs.columns?"
            )
    if settings.pass_mark and settings.pass_mark > 1 and not counts["correct"]:
        raise InputError(
            f"{name}: no mark reaches logs.pass_mark, which is {settings.pass_mark:g}."
        )

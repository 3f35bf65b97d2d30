"""Exports in, one answer table out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lookahead.errors import InputError
from lookahead.logs import limits
from lookahead.logs.answers import answers_of
from lookahead.logs.cells import as_text
from lookahead.logs.doubts import doubts
from lookahead.logs.exercises import with_exercise_table
from lookahead.logs.files import find_logs
from lookahead.logs.formats import plain_name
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

    def summary(self) -> dict[str, Any]:
        return {
            "answers": len(self.answers),
            "pupils": self.answers["pupil"].n_unique(),
            "exercises": self.answers["exercise"].n_unique(),
            "skills": _count_skills(self.answers),
            "correct": self.answers["correct"].sum(),
            "dropped": self.dropped,
        }

    def sources(self) -> list[dict[str, Any]]:
        return [
            {"format": layout.format.name, "files": files, "columns": layout.columns()}
            for layout, files in self.formats
        ]


def read_logs(paths: AnyPath | Sequence[AnyPath], **options: Any) -> pl.DataFrame:
    """The answer table of files or folders. The options are those of `logs:` in params.yaml."""
    settings = validated(LogSettings, options, "read_logs")
    paths = [paths] if isinstance(paths, str | PathLike) else paths
    return _with_plain_text(read([Path(path) for path in paths], settings).answers)


def read(paths: Sequence[Path], settings: LogSettings, is_history: bool = False) -> Reading:
    """A history may be empty or all wrong, and may have the usual names for mapped columns."""
    files, ledger = _files_under(paths), Ledger()
    name = str(files[0]) + f" and {len(files) - 1:,} more" * (len(files) > 1)
    piles = sorted(gather(files, settings, ledger), key=lambda pile: not pile.layout.holds_answers)
    logs = [pile for pile in piles if pile.layout.holds_answers]
    if not logs:
        raise InputError(
            f"{name}: no table has both pupils and right or wrong, so there are no answers."
        )
    if not is_history:
        refuse_unknown_names([pile.layout for pile in piles], settings.columns, name)
    for pile in logs:
        if not is_history or plain_name(pile.layout.columns().get("correct", "")) == "correct":
            _refuse_if_none_pass(pile, settings.pass_mark)
    has_rows = any(len(rows) for pile in logs for rows in pile.rows)
    if is_history and not has_rows:
        return Reading(pl.DataFrame(), dict(ledger.dropped), ledger.notes, [])
    answers = answers_of(_joined(piles, ledger), settings, ledger) if has_rows else pl.DataFrame()
    if answers.is_empty():
        causes = ", ".join(f"{cause}: {rows:,}" for cause, rows in ledger.dropped.items())
        why = f"Every row is dropped ({causes})" if causes else "There are no rows below the header"
        raise InputError(f"{name}: no answers. {why}.")
    _refuse_past_limits(name, answers)
    notes = [*ledger.notes, *doubts(answers, piles)]
    formats = [(pile.layout, pile.files) for pile in piles]
    return Reading(answers, dict(ledger.dropped), notes, formats)


def tidy(table: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    """A history in memory, through the same rules as a file. It may be empty."""
    if table.is_empty():
        return pl.DataFrame(schema={"pupil": pl.String, "exercise": pl.String, "correct": pl.Int8})
    layout = layout_of("history", tuple(table.columns), settings.columns)
    if not layout.holds_answers:
        raise InputError('history needs the columns "pupil", "exercise" and "correct".')
    if settings.pass_mark and _is_graded(table, layout, settings):
        settings = settings.model_copy(update={"pass_mark": None})
    ledger = Ledger(["history"], [lambda row: f"row {row + 1}"])
    row = pl.int_range(len(table), dtype=pl.UInt32, eager=True)
    batch = {"file": row * 0, "row": row} | {str(at): table.to_series(at) for at in layout.used}
    rows = rows_of(pl.DataFrame(batch), layout, settings, ledger)
    return _with_plain_text(answers_of(rows, settings, ledger))


def drop_retries(answers: pl.DataFrame, settings: LogSettings) -> pl.DataFrame:
    """Leave out answers to the exercise that the pupil has only just answered."""
    if settings.retries == "keep" or _exercises_are_skills(answers):
        return answers
    retry = equals_previous(*(name for name in ("pupil", "exercise", "session") if name in answers))
    if "time" in answers:
        retry &= (pl.col("time").diff() <= RETRY_WITHIN).fill_null(True)
    return answers.filter(~retry)


def _with_plain_text(answers: pl.DataFrame) -> pl.DataFrame:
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


def _is_graded(table: pl.DataFrame, layout: Layout, settings: LogSettings) -> bool:
    """Whether 0 and 1 are outcomes already: from read_logs, or not in the column of marks."""
    column = table.to_series(layout.positions.get("correct", (0,))[0])
    marks = settings.columns.correct or [column.name]
    is_elsewhere = plain_name(column.name) != plain_name(marks[0])
    only_outcomes = as_text(column).drop_nulls().is_in(["0", "1"]).all()
    return only_outcomes and (column.dtype == pl.Int8 or is_elsewhere)


def _refuse_if_none_pass(pile: Pile, pass_mark: float | None) -> None:
    """An export of 0 and 1 among exports of marks would be all wrong."""
    outcomes = [rows["correct"].max() for rows in pile.rows if "correct" in rows and len(rows)]
    if pass_mark and pass_mark > 1 and outcomes and 1 not in outcomes:
        raise InputError(f"{pile.first_name}: no mark reaches logs.pass_mark, {pass_mark:g}.")


def _count_skills(answers: pl.DataFrame) -> int:
    return _skills(answers["skill"].unique().to_frame()).n_unique() if "skill" in answers else 0


def _skills(table: pl.DataFrame) -> pl.DataFrame:
    """A row for each skill of each row."""
    skills = pl.col("skill").cast(pl.String).str.split(";")
    return table.drop_nulls().with_columns(skills).explode("skill")


def _refuse_past_limits(name: str, answers: pl.DataFrame) -> None:
    def limit(count: int, most: int, what: str) -> None:
        if count > most:
            raise InputError(
                f"{name}: {count:,} {what} are more than the limit of {most:,}. "
                "Do logs.columns in params.yaml name the right columns?"
            )

    limit(answers["exercise"].n_unique(), limits.MOST_EXERCISES, "exercises")
    if "skill" in answers:
        limit(_count_skills(answers), limits.MOST_SKILLS, "skills")
        pairs = _skills(answers.group_by("exercise", "skill").agg()).unique()
        widest = pairs["exercise"].unique_counts().to_numpy().max()
        limit(widest, limits.MOST_SKILLS_OF_ONE_EXERCISE, "skills of one exercise")

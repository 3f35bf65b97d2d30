"""What a cell means: an id, a list of skills, right or wrong."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import polars as pl

from lookahead.logs.formats import Format

# How databases, R, pandas and spreadsheets write an empty cell. As a pupil or an exercise
# these are ids like any other.
EMPTY = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"])
RIGHT = "true t yes y correct right wahr richtig vrai verdadero verdadeiro vero waar"
WRONG = "false f no n incorrect wrong hint falsch faux falso onwaar"
WORDS: dict[str, int | None] = {
    **dict.fromkeys(RIGHT.split(), 1),
    **dict.fromkeys(WRONG.split(), 0),
    **dict.fromkeys(["skipped", "unknown", "ungraded", "study"]),
}
LISTED = "[0-9]+|'[^']*'|\"[^\"]*\""  # An item of a list, as Python or JSON writes it.
ROUNDED_ID = r"^\d([.,]\d+)?[Ee]\+(1[1-9]|[2-9]\d)$"  # As spreadsheets show 12 digits or more.


class CellError(ValueError):
    """Completes the sentence '"column" is "value", but ...'."""

    value: str


def as_text(column: pl.Series, separator: str = ";") -> pl.Series:
    """Trimmed, and null where empty. A typed 7.0 is the id 7, as pandas makes one of the other."""
    if column.dtype == pl.String:
        text = column.str.strip_chars()
        return text.replace("", None) if text.str.len_bytes().min() == 0 else text
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype == pl.List:
        return column.cast(pl.List(pl.String)).list.join(separator)
    text = column.cast(pl.String)
    return text if column.dtype.is_integer() else as_text(text)


def each_distinct(column: pl.Series, meaning: Callable[[str], Any], dtype: Any) -> pl.Series:
    """Ask Python only once for each distinct value."""
    values = column.unique(maintain_order=True).drop_nulls()
    meanings = []
    for value in values.to_list():
        try:
            meanings.append(meaning(value))
        except CellError as error:
            error.value = value
            raise
    if not meanings:
        return pl.Series(column.name, dtype=dtype).extend_constant(None, len(column))
    return column.replace_strict(values, pl.Series(meanings, dtype=dtype), return_dtype=dtype)


def number_in(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def outcome_of(cell: str, pass_mark: float | None) -> int | None:
    if cell in EMPTY:
        return None
    if cell.casefold() in WORDS:
        return WORDS[cell.casefold()]
    mark = number_in(cell.removesuffix("%"))
    if not math.isfinite(mark):
        raise CellError("an answer is right (1) or wrong (0).")
    if cell.endswith("%") and (pass_mark or 1) <= 1:
        mark /= 100
    if pass_mark is None and not 0 <= mark <= 1:
        raise CellError(
            "an answer is right (1) or wrong (0).\n"
            "If these are marks, set logs.pass_mark in params.yaml."
        )
    # Partial credit is often a sum of parts, and 0.1 + 0.7 falls just short of 0.8.
    return int(mark >= (pass_mark or 1) - 1e-9)


def skills_in(cell: str, known: Format) -> str | None:
    cell = unicodedata.normalize("NFC", cell)
    if re.fullmatch(rf"\[(({LISTED})(, ?({LISTED}))*)?\]", cell):
        names = [name.strip("'\"") for name in re.findall(LISTED, cell)]
    else:
        names = re.split(known.skill_separator, cell)
    names = [" ".join(name.split()).replace(";", ",") for name in names]
    skills = dict.fromkeys(name for name in names if name not in EMPTY and name != known.missing)
    return ";".join(skills) or None


def probability_in(cell: str) -> float | None:
    if cell in EMPTY:
        return None
    if not 0 < number_in(cell) <= 1:
        raise CellError("the probability of a choice that was made is above 0 and at most 1.")
    return number_in(cell)


def word_in(cell: str, words: tuple[str, str]) -> str | None:
    if cell in EMPTY:
        return None
    if cell.casefold() not in words:
        raise CellError(f'it must be "{words[0]}" or "{words[1]}".')
    return cell.casefold()

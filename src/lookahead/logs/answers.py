"""From the rows of all files to the answer table: the rules that need the whole log."""

import unicodedata
from functools import partial

import polars as pl

from lookahead.logs.cells import ROUNDED_ID, CellError, each_distinct, word_in
from lookahead.logs.exercises import graded
from lookahead.logs.ledger import Ledger, quoted
from lookahead.logs.ordering import in_order, with_skill_rows_joined, with_usable_times
from lookahead.logs.overlap import without_overlap
from lookahead.logs.settings import LogSettings
from lookahead.logs.times import settle_times

NEEDED = {"pupil": "no pupil", "exercise": "no exercise", "correct": "no outcome"}
COLUMNS = (
    *("pupil", "exercise", "skill", "correct", "time"),
    *("mode", "session", "split", "arm", "probability"),
)
CHOICES = {"mode": ("adaptive", "lesson"), "split": ("train", "test")}


def answers_of(rows: pl.DataFrame, settings: LogSettings, ledger: Ledger) -> pl.DataFrame:
    if "given" in rows:
        rows = graded(rows, ledger)
    for role, cause in NEEDED.items():
        rows = ledger.drop(rows, rows[role].is_null(), cause)
    for role in ("pupil", "exercise"):
        rows = _with_sound_ids(rows, role, ledger)
    for role in [role for role in CHOICES if role in rows]:
        rows = _with_choice(rows, role, bool(getattr(settings.columns, role)), ledger)
    rows = settle_times(rows, settings.date_order, ledger)
    rows = with_usable_times(rows, ledger)
    rows = in_order(rows)
    if "may_add_skill" in rows:
        rows = with_skill_rows_joined(rows, ledger)
    if rows["file"].min() != rows["file"].max():
        rows = without_overlap(rows, ledger)
    return rows.select(name for name in COLUMNS if name in NEEDED or _is_filled(rows, name))


def _is_filled(rows: pl.DataFrame, name: str) -> bool:
    return name in rows and rows[name].count() > 0


def _with_sound_ids(rows: pl.DataFrame, role: str, ledger: Ledger) -> pl.DataFrame:
    ids = rows[role].unique().cast(pl.String)
    if len(rounded := ids.filter(ids.str.contains(ROUNDED_ID))):
        ledger.refuse(
            rows,
            rows[role] == (example := rounded.min()),
            f"the {role} is {quoted(example)}: a long id that was rounded as a number, so that "
            "several may have become one. Export the ids again as text.",
        )
    if (ids.str.normalize("NFC") != ids).any():
        composed = each_distinct(rows[role], partial(unicodedata.normalize, "NFC"), pl.Categorical)
        return rows.with_columns(composed)
    return rows


def _with_choice(rows: pl.DataFrame, role: str, is_named: bool, ledger: Ledger) -> pl.DataFrame:
    words = CHOICES[role]
    values = rows[role].unique().drop_nulls().cast(pl.String).str.to_lowercase()
    if len(values) and not is_named and not values.is_in(words).any():
        ledger.notes.append(f'The "{role}" column never says {" or ".join(words)}, and is ignored.')
        return rows.drop(role)
    try:
        return rows.with_columns(
            each_distinct(rows[role], partial(word_in, words=words), pl.Categorical)
        )
    except CellError as error:
        complaint = f'"{role}" is {quoted(error.value)}, but {error}'
        hint = f"Set logs.columns.{role} to [] to ignore the column."
        ledger.refuse(rows, rows[role] == error.value, f"{complaint} {hint}")

"""From a batch of cells to rows with a column for each role. Here each row stands alone."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from lookahead.logs import cells
from lookahead.logs.cells import CellError, as_text, each_distinct
from lookahead.logs.layout import Layout
from lookahead.logs.ledger import Ledger, quoted
from lookahead.logs.settings import LogSettings
from lookahead.logs.times import NOT_A_TIME, time_parts

JOINTS = {"time": " ", "skill": "~~"}
IDS = ("pupil", "exercise", "session", "arm", "mode", "split", "given", "key")


def rows_of(
    batch: pl.DataFrame, layout: Layout, settings: LogSettings, ledger: Ledger
) -> pl.DataFrame:
    """batch: `file`, `row`, and the columns in use, each named by its position."""
    known = layout.format
    if settings.skill_separator:
        known = replace(known, skill_separator=re.escape(settings.skill_separator))
    rows = _by_role(batch, layout, settings.skill_separator or ";")
    if known.lists:
        rows = _unlisted(rows, known.missing, ledger)
    elif known.missing:
        texts = [name for name, dtype in rows.schema.items() if dtype == pl.String]
        rows = rows.with_columns(pl.col(texts).replace(known.missing, None))
    if "spare_time" in rows and "time" in rows:
        rows = rows.with_columns(pl.coalesce("time", "spare_time"))
    rows = _answers_only(rows, layout, ledger)

    def meaning(role: str, of: Callable[[str], Any], dtype: Any) -> pl.Series:
        try:
            return each_distinct(rows[role], of, dtype)
        except CellError as error:
            complaint = f"{quoted(layout.columns()[role])} is {quoted(error.value)}, but {error}"
            ledger.refuse(rows, rows[role] == error.value, complaint)

    columns = [rows["file"], rows["row"]]
    columns += [rows[role].cast(pl.Categorical) for role in IDS if role in rows]
    if "skill" in rows:
        known = replace(known, skill_separator=f"~~|{known.skill_separator}")
        columns += [meaning("skill", partial(cells.skills_in, known=known), pl.Categorical)]
        if "exercise" not in rows:
            columns += [columns[-1].alias("exercise")]
    if "correct" in rows:
        outcome = partial(cells.outcome_of, pass_mark=settings.pass_mark)
        columns += [meaning("correct", outcome, pl.Int8)]
    if "probability" in rows:
        columns += [meaning("probability", cells.probability_in, pl.Float64)]
    if "order" in rows:
        columns += [_order(rows, layout, ledger)]
    if "answer_id" in rows:
        columns += [rows["answer_id"].hash().set(rows["answer_id"].is_null(), None)]
    if "time" in rows:
        columns += _times(rows, layout, settings, ledger)
    if "repeat" in rows or known.row_per_skill:
        adds_skill = rows["repeat"] == "1" if "repeat" in rows else rows["order"].is_not_null()
        columns += [adds_skill.alias("may_add_skill")]
    return pl.DataFrame(columns)


def _by_role(batch: pl.DataFrame, layout: Layout, skill_separator: str) -> pl.DataFrame:
    columns = {name: batch[name] for name in ("file", "row", "pupil") if name in batch}
    for role, positions in layout.positions.items():
        parts = [batch[str(position)] for position in positions]
        if len(parts) > 1:
            joint = JOINTS.get(role, " / ")
            joined = pl.concat_str(
                map(as_text, parts), separator=joint, ignore_nulls=role in JOINTS
            )
            parts = [pl.select(joined).to_series()]
        is_typed_time = role.endswith("time") and parts[0].dtype not in (pl.String, pl.List)
        columns[role] = parts[0] if is_typed_time else as_text(parts[0], skill_separator)
    return pl.DataFrame(columns)


def _unlisted(rows: pl.DataFrame, padding: str, ledger: Ledger) -> pl.DataFrame:
    """A row for each place in the lists, less the padding."""
    lists = [role for role in rows.columns if role not in ("file", "row", "pupil")]
    absent = [role for role in lists if role != "correct" and not rows[role].count()]
    lists = [role for role in lists if role not in absent]
    rows = rows.drop(absent).with_columns(pl.col(lists).str.split("[,;]", literal=False))
    for role in lists:
        if (uneven := rows[role].list.len().ne_missing(rows["correct"].list.len())).any():
            ledger.refuse(rows, uneven, "its lists differ in length. Is the file cut short?")
    rows = rows.explode(lists).with_columns(pl.col(lists).str.strip_chars())
    return rows.filter(pl.col("correct").ne_missing(padding))


def _answers_only(rows: pl.DataFrame, layout: Layout, ledger: Ledger) -> pl.DataFrame:
    if all(rows[role].has_nulls() for role in rows.columns if role in layout.positions):
        empty = pl.all_horizontal(pl.col(r).is_null() for r in layout.positions if r in rows)
        rows = ledger.drop(rows, rows.select(empty).to_series(), "empty row")
    if "correct" in rows:  # Files joined end to end.
        again = rows["correct"] == layout.columns()["correct"]
        if again.any():
            again &= rows["pupil"] == layout.columns().get("pupil")
            rows = ledger.drop(rows, again, "header repeated")
    if "kind" in rows:
        kind = rows["kind"].str.to_lowercase().replace({"true": "1", "false": "0"})
        is_other = kind.cast(pl.Float64, strict=False).ne_missing(float(layout.format.answers_are))
        rows = ledger.drop(rows, is_other, layout.format.others_are)
    return rows


def _order(rows: pl.DataFrame, layout: Layout, ledger: Ledger) -> pl.Series:
    order = rows["order"].cast(pl.Float64, strict=False)
    if (unread := order.is_null() & rows["pupil"].is_not_null()).any():
        value = rows["order"].filter(unread)[0] or ""
        complaint = f"{quoted(layout.columns()['order'])} is {quoted(value)}, not a number."
        ledger.refuse(rows, unread, f"{complaint} Set logs.columns.order to [] to ignore it.")
    return order


def _times(
    rows: pl.DataFrame, layout: Layout, settings: LogSettings, ledger: Ledger
) -> list[pl.Series]:
    parts, unread = time_parts(rows["time"], settings.time_unit or layout.format.time_unit)
    if unread.any():
        value = rows["time"].filter(unread)[0]
        complaint = f"{quoted(layout.columns()['time'])} is {quoted(value)}, {NOT_A_TIME}"
        ledger.refuse(rows, unread, complaint)
    return parts.get_columns()

"""What may be wrong with a log that was read: only its owner can tell."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import polars as pl

from lookahead.logs.formats import PLAIN
from lookahead.logs.gathering import Pile
from lookahead.logs.ordering import equals_previous
from lookahead.logs.times import FIRST_REAL_TIME


def doubts(answers: pl.DataFrame, piles: Sequence[Pile]) -> Iterator[str]:
    if any(not name.startswith("utf") for pile in piles for name in pile.encodings):
        yield "Some text is not Unicode. If names look wrong, set logs.encoding."
    if any("exercise" not in pile.layout.positions for pile in piles):
        yield "No column names the exercise, so each skill counts as one exercise."
    for role in ("pupil", "exercise"):
        if twins := _twins(answers[role]):
            yield f"{twins:,} {role} ids are kept apart that look alike, as 7, 007 and 7.0 do."
    if "time" not in answers or not any(pile.layout.format is PLAIN for pile in piles):
        return
    if isinstance(last := answers["time"].max(), datetime) and last < FIRST_REAL_TIME:
        yield (
            "The times are not dates, and are taken to count from some start. If they say how "
            "long each answer took, set logs.columns.time to []."
        )
    if "skill" in answers:
        again = equals_previous("pupil", "exercise", "time", "correct") & ~equals_previous("skill")
        if rows := answers.select(again.sum()).item():
            yield (
                f"{rows:,} rows repeat the one before with another skill, and count as retries. "
                'If they are one answer, give it one row, with its skills joined by ";".'
            )


def _twins(column: pl.Series) -> int:
    ids = column.unique().cast(pl.String).str.normalize("NFKC")
    return int(ids.str.replace_all(r"^0+\B|\.0+$", "").is_duplicated().sum())

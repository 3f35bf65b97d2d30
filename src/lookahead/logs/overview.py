"""A reading, told to the person who must judge whether it is right."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import polars as pl

from lookahead.errors import InputError
from lookahead.logs.encoding import catalogue_of
from lookahead.logs.enough import too_little
from lookahead.logs.ledger import printable
from lookahead.logs.log import NO_SKILL, Catalogue
from lookahead.logs.reading import Reading, drop_retries
from lookahead.logs.settings import LogSettings
from lookahead.logs.target import choose_target
from lookahead.logs.times import FIRST_REAL_TIME

SKILLS_SHOWN = 5

Entry = tuple[str, str]  # A heading, and a line under it.


def overview(reading: Reading, settings: LogSettings, target_skill: str | None) -> list[str]:
    modelled = drop_retries(reading.answers, settings)
    entries = [
        *_sources(reading),
        *_counts(reading, retries=len(reading.answers) - len(modelled)),
        *_skills(catalogue_of(reading.answers), modelled, target_skill),
        *(("Note", note) for note in reading.notes),
    ]
    above = ["", *(heading for heading, _ in entries)]
    return [
        f"{'' if heading == previous else heading:<12}{printable(line)}"
        for (heading, line), previous in zip(entries, above, strict=False)
    ]


def _sources(reading: Reading) -> Iterator[Entry]:
    for layout, files in reading.formats:
        yield "Read", f"{layout.format.name}, {_count(files, 'file')}"
        for role, column in layout.columns().items():
            yield "Read", f"  {role:<12}{column}"


def _counts(reading: Reading, retries: int) -> Iterator[Entry]:
    counts, answers = reading.summary(), reading.answers
    share = counts["correct"] / counts["answers"]
    yield "Answers", f"{counts['answers']:,}, of which {counts['correct']:,} correct ({share:.0%})"
    lengths = answers["pupil"].rle().struct.field("len").to_numpy()
    spread = f"{lengths.min():,} to {lengths.max():,} answers each"
    yield "Pupils", f"{counts['pupils']:,}, with {spread} (median {np.median(lengths):,.0f})"
    yield "Exercises", f"{counts['exercises']:,}, in {_count(counts['skills'], 'skill')}"
    yield "Times", _span(answers["time"]) if "time" in answers else "none"
    dropped = [f"{_count(rows, 'row')}: {cause}" for cause, rows in reading.dropped.items()]
    yield from (("Dropped", line) for line in dropped or ["no rows"])
    if retries:
        yield "Retries", f"{retries:,} of the answers, which models will not see (logs.retries)"


def _span(times: pl.Series) -> str:
    first, last = times.to_frame().select(first=pl.min("time"), last=pl.max("time")).row(0)
    if last < FIRST_REAL_TIME:
        return f"no dates, but a span of {(last - first) / timedelta(days=1):,.1f} days"
    return f"{first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M}"


def _skills(catalogue: Catalogue, answers: pl.DataFrame, name: str | None) -> Iterator[Entry]:
    sizes = np.bincount(catalogue.skills_of[catalogue.skills_of != NO_SKILL])
    ranked = sorted(zip((-sizes).tolist(), catalogue.skills, strict=True))
    for size, skill in ranked[:SKILLS_SHOWN]:
        yield "Largest", f"{skill} ({_count(-size, 'exercise')})"
    try:
        target = choose_target(catalogue, name)
    except InputError as error:  # The log was read, so this is a finding and not a failure.
        yield "Target", f"none. {error}"
        return
    exercises = [catalogue.exercises[exercise] for exercise in target.exercises]
    on_target = int(answers["exercise"].is_in(exercises).sum())
    yield (
        "Target",
        f"{target.name} ({_count(len(exercises), 'exercise')}, {_count(on_target, 'answer')})",
    )
    reason = too_little(answers["pupil"].n_unique(), len(answers), on_target, len(exercises))
    yield "Enough data", f"no. {reason}" if reason else "probably; the report has the last word"


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"

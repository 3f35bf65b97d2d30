"""From the answer table to a Log: numbers for names, the split by pupil, and sessions."""

import hashlib
from itertools import product

import numpy as np
import polars as pl

from lookahead.arrays import Bools, Floats, Ints
from lookahead.errors import InputError
from lookahead.logs.log import NO_SKILL, Catalogue, Log, Part
from lookahead.logs.split_settings import SplitSettings

LEAST_TO_TRAIN_ON = 8
LEAST_TO_TEST_ON = 2


def catalogue_of(answers: pl.DataFrame) -> Catalogue:
    """An exercise has every skill that any of its answers names."""
    skill = pl.col("skill") if "skill" in answers.columns else pl.lit(None, pl.String)
    pairs = (
        answers.lazy()
        .group_by("exercise", skill.alias("skill"))
        .len()
        .with_columns(
            pl.col("exercise").cast(pl.String), pl.col("skill").cast(pl.String).str.split(";")
        )
        .explode("skill")
        .collect()
    )
    exercises = pairs["exercise"].unique().sort()
    pairs = pairs.drop_nulls("skill")
    totals = pairs.group_by("skill").agg(pl.sum("len"))
    skills = totals.sort("len", "skill", descending=[True, False])["skill"]
    exercise, skill_number = np.unique(
        [numbered(pairs["exercise"], exercises), numbered(pairs["skill"], skills)], axis=1
    )
    slot = np.arange(len(exercise)) - np.searchsorted(exercise, exercise)
    skills_of = np.full((len(exercises), slot.max(initial=0) + 1), NO_SKILL, dtype=np.int32)
    skills_of[exercise, slot] = skill_number
    return Catalogue(exercises.to_list(), skills.to_list(), skills_of)


def numbered(column: pl.Series, names: pl.Series) -> Ints:
    return column.cast(pl.Enum(names)).to_physical().cast(pl.Int32).to_numpy()


def seconds_since_previous(answers: pl.DataFrame) -> Floats:
    """Per answer; 0 for a pupil's first, and where either time is unknown."""
    if "time" not in answers.columns:
        return np.zeros(len(answers), dtype=np.float32)
    gap = pl.when(~_changes("pupil")).then(pl.col("time").diff().dt.total_seconds())
    return answers.select(gap.fill_null(0).clip(0).cast(pl.Float32)).to_series().to_numpy()


def encode(answers: pl.DataFrame, catalogue: Catalogue, settings: SplitSettings) -> Log:
    first = _where(answers, _changes("pupil"))
    exercise = numbered(answers["exercise"], pl.Series(catalogue.exercises))
    gap = seconds_since_previous(answers)
    adaptive = np.ones(len(answers), dtype=bool)
    if "mode" in answers.columns:
        adaptive = _where(answers, pl.col("mode").ne_missing("lesson"))
    if "session" in answers.columns:
        opens = _where(answers, _changes("session"))
    else:
        opens = _leaves_skill(catalogue.skills_of[exercise])
        opens |= gap > 60 * settings.session_gap_minutes
    return Log(
        catalogue=catalogue,
        bounds=np.append(np.flatnonzero(first), len(answers)),
        part=_split(answers, first, settings),
        exercise=exercise,
        correct=answers["correct"].cast(pl.UInt8).to_numpy(),
        gap=gap,
        adaptive=adaptive,
        opens_session=first | opens | (adaptive != np.roll(adaptive, 1)),
    )


def _changes(column: str) -> pl.Expr:
    return pl.col(column).ne_missing(pl.col(column).shift())


def _where(answers: pl.DataFrame, condition: pl.Expr) -> Bools:
    return answers.select(condition).to_series().to_numpy()


def _leaves_skill(skills: Ints) -> Bools:
    """Whether each answer shares no skill with the one before. skills: (answers, slots)."""
    now, before = skills[1:].T, skills[:-1].T
    stays = now[0] == before[0]  # Two exercises without a skill continue a run.
    for ours, theirs in product(now, before):
        stays |= (ours == theirs) & (ours != NO_SKILL)
    return np.append(True, ~stays)


def _split(answers: pl.DataFrame, first: Bools, settings: SplitSettings) -> Ints:
    # Ordered by a hash of the id, so that few pupils change sides when the log grows.
    pupils = answers["pupil"].filter(first)
    order = np.argsort([hashlib.sha256(f"{settings.seed} {p}".encode()).digest() for p in pupils])
    if "split" in answers.columns:
        tested = pl.col("split").eq_missing("test")
        if (_where(answers, tested != tested.shift(fill_value=False)) & ~first).any():
            raise InputError(
                'data/raw: the "split" column puts some pupils in both train and test, but '
                "Lookahead splits by pupil. Give each pupil one value, or remove the column."
            )
        is_test = _where(answers, tested)[first]
    else:
        is_test = np.isin(np.arange(len(pupils)), order[: round(settings.test * len(pupils))])
    others = order[~is_test[order]]
    if len(others) < LEAST_TO_TRAIN_ON or is_test.sum() < LEAST_TO_TEST_ON:
        raise InputError(
            f"data/raw: too few pupils to split. There are {len(pupils)}, which leaves "
            f"{len(others)} to train on and {is_test.sum()} to test on; at least "
            f"{LEAST_TO_TRAIN_ON} and {LEAST_TO_TEST_ON} are needed."
        )
    part = np.where(is_test, Part.TEST, Part.TEACH).astype(np.int8)
    judges = min(round(len(others) * settings.judge / (1 - settings.test)), len(others) - 2)
    part[others[:judges]] = Part.JUDGE
    return part

"""The answers that a caller passes to a policy, as the arrays that its pupil model reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lookahead.agents.protocol import NO_EXERCISE
from lookahead.arrays import Floats, Ints
from lookahead.errors import InputError
from lookahead.logs.cells import as_text
from lookahead.logs.encoding import seconds_since_previous
from lookahead.logs.log import Log
from lookahead.logs.reading import drop_retries, tidy
from lookahead.manifest import Manifest
from lookahead.pupils.protocol import PupilModel


@dataclass(frozen=True)
class History:
    pupils: pl.Series  # Their ids, in the order of everything below.
    log: Log  # Without exercises that the policy does not know, so some pupils have no rows.
    session: Ints  # (pupils, most steps so far): the distinct exercises of each one's session.
    steps_left: Ints

    def states(self, model: PupilModel) -> Floats:
        states, known = model.start(len(self.pupils)), np.flatnonzero(self.log.lengths)
        if len(known):
            log = self.log.of_pupils(known)
            last = log.bounds[1:] - 1
            before = model.replay(log, last).states
            states[known] = model.update(before, log.exercise[last], log.correct[last])
        return states


def read_history(
    table: Any,
    newcomers: Iterable[Any],
    steps_left: int | Mapping[Any, int] | None,
    manifest: Manifest,
    numbers: dict[str, int],
) -> History:
    answers = tidy(_as_polars(table), manifest.logs)
    pupils = pl.concat([answers["pupil"], as_ids(newcomers)]).unique(maintain_order=True)
    left = _steps_left(steps_left, pupils, manifest.session_length)

    def numbered(answers: pl.DataFrame) -> tuple[Ints, Ints]:
        pupil = answers["pupil"].rle_id().to_numpy() if len(answers) else np.zeros(0, dtype=int)
        distinct = answers["exercise"].unique()
        known = pl.Series([numbers.get(name, NO_EXERCISE) for name in distinct], dtype=pl.Int32)
        return pupil, answers["exercise"].replace_strict(
            distinct, known, return_dtype=pl.Int32
        ).to_numpy()

    session = _sessions(*numbered(answers), manifest.session_length - left)
    answers = drop_retries(answers, manifest.logs)
    pupil, exercise = numbered(answers)
    known = exercise != NO_EXERCISE
    answers, everyone = answers.filter(known), np.ones(known.sum(), dtype=bool)
    log = Log(
        manifest.catalogue,
        bounds=np.searchsorted(pupil[known], np.arange(len(pupils) + 1)),
        part=np.zeros(len(pupils), dtype=np.int8),
        exercise=exercise[known],
        correct=answers["correct"].cast(pl.UInt8).to_numpy(),
        gap=seconds_since_previous(answers),
        adaptive=everyone,
        opens_session=~everyone,
    )
    return History(pupils, log, session, left)


def as_ids(given: Iterable[Any]) -> pl.Series:
    """Ids as the reader spells them, whether they come as text or as numbers."""
    listed = [given] if isinstance(given, str | int) else list(given)
    return as_text(pl.Series("pupil", listed, strict=False)).drop_nulls().str.normalize("NFC")


def _as_polars(table: Any) -> pl.DataFrame:
    if table is None:
        return pl.DataFrame()
    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        return table.lazy().collect()
    if not hasattr(table, "select_dtypes"):
        raise InputError(
            f"history must be a pandas or Polars table, but it is a {type(table).__name__}."
        )
    # A column of Python objects may mix numbers and text, which Polars refuses.
    return pl.from_pandas(
        table.astype({name: "string" for name, kind in table.dtypes.items() if kind == "O"})
    )


def _steps_left(
    given: int | Mapping[Any, int] | None, pupils: pl.Series, session_length: int
) -> Ints:
    if isinstance(given, Mapping):
        by_pupil = dict(zip(as_ids(given), given.values(), strict=True))
        each = [by_pupil.get(pupil, session_length) for pupil in pupils]
    else:
        each = [session_length if given is None else given]
    for left in set(each):
        if not isinstance(left, int | np.integer) or not 1 <= left <= session_length:
            raise InputError(
                f"steps_left must be a whole number from 1 to {session_length}, the length of "
                f"this policy's sessions, but it is {left!r}."
            )
    return np.broadcast_to(np.array(each, dtype=int), len(pupils))


def _sessions(pupil: Ints, exercise: Ints, steps_done: Ints) -> Ints:
    from_end = np.searchsorted(pupil, pupil, side="right") - np.arange(len(pupil)) - 1
    inside = from_end < steps_done[pupil]
    session = np.full((len(steps_done), steps_done.max(initial=0)), NO_EXERCISE)
    session[pupil[inside], from_end[inside]] = exercise[inside]
    session.sort(axis=1)
    session[:, 1:][session[:, 1:] == session[:, :-1]] = NO_EXERCISE
    return session

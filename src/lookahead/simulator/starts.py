"""Moments in the log from which simulated sessions start."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Bools, Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils.protocol import PupilModel

LONGEST_OWN_WARM_UP = 400  # The thesis's warm-up, and its number of pupils below.
MOST_PUPILS = 2000
MOST_STARTS = 20_000
ENOUGH_STARTS = 100


@dataclass(frozen=True)
class Starts:
    """The same moments, as an agent's model sees them and as the judge does."""

    agent_states: Floats
    judge_states: Floats
    notices: list[str] = field(default_factory=list)

    @staticmethod
    def before(log: Log, rows: Ints, model: PupilModel, judge: PupilModel) -> Starts:
        return Starts(states_before(model, log, rows), states_before(judge, log, rows))

    def save(self, folder: Path) -> None:
        states = {"agent_states": self.agent_states, "judge_states": self.judge_states}
        storage.save(folder / "starts", states, {"notices": self.notices})

    @staticmethod
    def load(folder: Path) -> Starts:
        states, about = storage.load(folder / "starts")
        return Starts(states["agent_states"], states["judge_states"], about["notices"])


def start_pool(
    log: Log, target: Ints, warm_up: int | None, model: PupilModel, judge: PupilModel
) -> Starts:
    rows, notices = start_rows(log, target, warm_up)
    return replace(Starts.before(log, rows, model, judge), notices=notices)


def start_rows(log: Log, target: Ints, warm_up: int | None) -> tuple[Ints, list[str]]:
    """Adaptive answers on the target skill after a warm-up, and notices of what had to give."""
    eligible, notices = adaptive_on_target(log, target)
    if not eligible.any():
        eligible[:] = True
        notices.append("Only test pupils answered the target skill, so Task 1 starts anywhere.")
    rows = np.flatnonzero(eligible)
    earlier = np.sort(log.position[rows])
    median = earlier[len(rows) // 2]
    longest = max(median, earlier[-min(ENOUGH_STARTS, len(rows))])
    if warm_up is None:
        warm_up = min(median, LONGEST_OWN_WARM_UP)
    elif warm_up > longest:
        notices.append(
            f"Too few starts follow a warm-up of {warm_up} answers, so it was lowered to {longest}."
        )
        warm_up = longest
    rows, rng = rows[log.position[rows] >= warm_up], np.random.default_rng(0)
    pupils = rng.permutation(np.unique(log.pupil[rows]))[:MOST_PUPILS]
    rows = rows[np.isin(log.pupil[rows], pupils)]
    return np.sort(rng.permutation(rows)[:MOST_STARTS]), notices


def adaptive_on_target(log: Log, target: Ints) -> tuple[Bools, list[str]]:
    """Which answers count as the tutor's work on the target skill, with a notice if lessons do."""
    on_target = np.isin(log.exercise, target, kind="table")
    if on_target.any() and not log.adaptive[on_target].any():
        return on_target, ["No answer on the target skill was adaptive, so lessons stand in."]
    return on_target & log.adaptive, []


def states_before(model: PupilModel, log: Log, rows: Ints) -> Floats:
    """The states just before these sorted rows, replaying only the pupils whom they belong to."""
    pupils, owner = np.unique(log.pupil[rows], return_inverse=True)
    theirs = log.of_pupils(pupils)
    return model.replay(theirs, theirs.bounds[owner] + log.position[rows]).states

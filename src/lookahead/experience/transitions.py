"""Logged answers as steps from one KT state to the next."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints
from lookahead.experience.scaler import Scaler
from lookahead.logs.log import Log, Part
from lookahead.pupils.protocol import PupilModel

STATE_FLOOR = 1e-3  # As in Fujimoto and Gu (2021).


@dataclass(frozen=True)
class Transitions:
    """Answer i leads from states[before[i]] to the row after it, so no state is held twice."""

    states: Floats  # (answers + pupils, width), as standard scores.
    scaler: Scaler
    before: Ints  # (answers,), like the two that follow.
    exercise: Ints
    position: Ints  # How many answers the pupil gave earlier.

    @staticmethod
    def of(log: Log, states: Floats) -> Transitions:
        """states: as `replay_states` returns them."""
        scaler = Scaler.fit(states, STATE_FLOOR)
        return Transitions(scaler(states), scaler, rows_before(log), log.exercise, log.position)

    def save(self, folder: Path) -> None:
        np.save(folder / "states.npy", self.states)
        columns = {"before": self.before, "exercise": self.exercise, "position": self.position}
        storage.save(folder / "transitions", columns | self.scaler._asdict(), {})

    @staticmethod
    def load(folder: Path) -> Transitions:
        """The states are mapped, not read, so that jobs which run together share one copy."""
        arrays, _ = storage.load(folder / "transitions")
        scaler = Scaler(arrays.pop("mean"), arrays.pop("spread"))
        return Transitions(np.load(folder / "states.npy", mmap_mode="c"), scaler, **arrays)


def teaching_sample(log: Log, most_answers: int) -> Log:
    """The pupils that agents learn from: the same ones whenever it is called."""
    return log.of_parts(Part.TEACH).sample(most_answers, np.random.default_rng(0))


def replay_states(model: PupilModel, log: Log) -> Floats:
    """Each pupil's state before every answer and after the last, (answers + pupils, width)."""
    states = model.replay(log, np.arange(len(log))).states
    last = log.bounds[1:] - 1
    final = model.update(states[last], log.exercise[last], log.correct[last])
    return np.insert(states, last + 1, final, axis=0)


def rows_before(log: Log) -> Ints:
    """Where in `replay_states` each answer starts from."""
    return np.arange(len(log)) + log.pupil

"""The transitions that an approximator has kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookahead.approximators.protocol import Transitions


class Rows:
    """An array that grows by a row at a time, in constant time on average."""

    def __init__(self) -> None:
        self._room: NDArray[Any] = np.empty(0)
        self.all: NDArray[Any] = self._room

    def append(self, row: NDArray[Any]) -> None:
        """row: (1, ...)."""
        size = len(self.all)
        if size == len(self._room):
            self._room = np.concatenate([self._room, self._room]) if size else row.copy()
        self._room[size] = row[0]
        self.all = self._room[: size + 1]


class Replay:
    def __init__(self) -> None:
        self._columns = [Rows() for _ in Transitions._fields]

    def __len__(self) -> int:
        return len(self._columns[0].all)

    @property
    def stored(self) -> Transitions:
        return Transitions._make(column.all for column in self._columns)

    def add(self, step: Transitions) -> None:
        for column, row in zip(self._columns, step, strict=True):
            column.append(row)

    def is_novel(self, step: Transitions, threshold: float) -> bool:
        """Whether its state and action number lie farther than `threshold` from all stored ones."""
        if not len(self):
            return True
        stored = self.stored
        gaps = stored.states - step.states
        squares = np.einsum("ij,ij->i", gaps, gaps) + (stored.actions - step.actions) ** 2
        return bool(squares.min() > threshold**2)

"""Fitted Q-iteration: regress on Bellman targets, again and again, offline or while acting."""

import numpy as np

from lookahead.approximators.inputs import join_every_action
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.regressors import Fitter, QFunction
from lookahead.approximators.replay import Replay, Rows
from lookahead.approximators.settings import FittedQSettings, Regressor
from lookahead.arrays import Floats, Ints


def back_up(
    fit: Fitter, batch: Transitions, next_values: Floats | None, discount: float
) -> QFunction:
    """One iteration. The first has no next values, and regresses on rewards alone."""
    targets = batch.rewards if next_values is None else batch.targets(next_values, discount)
    return fit(batch.states, batch.actions, targets)


def fit_q(
    transitions: Transitions,
    n_actions: int,
    regressor: Regressor,
    horizon: int,
    discount: float = 1.0,
    seed: int = 0,
) -> QFunction:
    """The values of the next `horizon` rewards, from that many fits to fixed transitions."""
    fit = Fitter(regressor, n_actions, seed)
    q = back_up(fit, transitions, None, discount)
    for _ in range(horizon - 1):
        q = back_up(fit, transitions, q.predict(transitions.next_states), discount)
    return q


class FittedQ:
    """Fitted Q-iteration on a growing replay, steadied by an average with its saved models.

    Of m saved models, the j-th oldest weighs j + 1, and the latest fit weighs m + 3. Saved
    models never change, so their weighted sum is kept for each distinct state that a stored
    transition leads to: a backup then costs one prediction, however many are saved.
    """

    latest: QFunction

    def __init__(self, settings: FittedQSettings, n_actions: int, seed: int) -> None:
        self._settings, self._n_actions = settings, n_actions
        self._fit = Fitter(settings, n_actions, seed)
        self._random = np.random.default_rng(seed)
        self._replay = Replay()
        self._age = 0  # Steps taken with enough transitions to fit.
        self._saved: list[QFunction] = []
        self._places: dict[bytes, int] = {}  # From a state to its row in the next two.
        self._states, self._saved_sums = Rows(), Rows()
        self._leads_to = Rows()  # From a stored transition to the place of its next state.

    @property
    def ready(self) -> bool:
        return self._age > 0

    def learn(self, step: Transitions) -> None:
        settings = self._settings
        if settings.threshold is None or self._replay.is_novel(step, settings.threshold):
            self._store(step)
        if len(self._replay) < settings.batch:
            return
        if self._age % settings.period == 0:
            rows = self._draw()
            next_values = self._next_values(rows) if self.ready else None
            batch = self._replay.stored.take(rows)
            self.latest = back_up(self._fit, batch, next_values, settings.discount)
        self._age += 1
        if settings.save_period and self._age % settings.save_period == 0:
            self._save()

    def predict(self, states: Floats) -> Floats:
        place = self._places.get(states.tobytes())  # Found for one state, as when acting.
        saved_sum = self._saved_sum(states) if place is None else self._saved_sums.all[place]
        return self._average(states, saved_sum)

    def deviations(self, states: Floats) -> Floats:
        inputs = join_every_action(states, self._n_actions)
        return self.latest.estimator.predict(inputs, return_std=True)[1].reshape(len(states), -1)

    def _store(self, step: Transitions) -> None:
        self._replay.add(step)
        place = self._places.setdefault(step.next_states.tobytes(), len(self._places))
        self._leads_to.append(np.array([place]))
        if place == len(self._states.all):
            self._states.append(step.next_states)
            self._saved_sums.append(self._saved_sum(step.next_states))

    def _draw(self) -> Ints:
        stored = len(self._replay)
        if self._settings.threshold is None:
            return self._random.integers(stored, size=self._settings.batch)
        if self._settings.resample:
            return self._random.integers(stored, size=stored)
        return np.arange(stored)

    def _next_values(self, rows: Ints) -> Floats:
        places, repeats = np.unique(self._leads_to.all[rows], return_inverse=True)
        return self._average(self._states.all[places], self._saved_sums.all[places])[repeats]

    def _save(self) -> None:
        self._saved.append(self.latest)
        if len(self._saved) > self._settings.saved_limit:  # Every weight changes.
            del self._saved[0]
            self._saved_sums.all[:] = self._saved_sum(self._states.all)
        else:
            self._saved_sums.all += (len(self._saved) + 1) * self.latest.predict(self._states.all)

    def _saved_sum(self, states: Floats) -> Floats:
        total = np.zeros((len(states), self._n_actions))
        for weight, q in enumerate(self._saved, start=2):
            total += weight * q.predict(states)
        return total

    def _average(self, states: Floats, saved_sum: Floats) -> Floats:
        m = len(self._saved)
        return (saved_sum + (m + 3) * self.latest.predict(states)) / ((m + 2) * (m + 3) / 2)

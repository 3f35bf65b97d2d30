"""KT, the thesis's matrix factorisation: non-negative states and exercise embeddings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.pupils import fitting
from lookahead.pupils.ease import fit_ease, sigmoid, skill_mix
from lookahead.pupils.fitting import WINDOW, Parameter, inlined, kernel
from lookahead.pupils.protocol import NO_ROWS, Replay
from lookahead.pupils.settings import KTSettings

FIRST_STEP = 0.15  # Logits that a full surprise is worth when fitting starts.


@dataclass(frozen=True)
class KT:
    """chance = σ(state · embedding + bias); state ← relu(state + step × surprise × embedding)."""

    embedding: Floats  # (exercises, width)
    bias: Floats  # (exercises,)
    first_state: Floats  # (width,)
    step: float

    def start(self, pupils: int) -> Floats:
        return np.tile(self.first_state, (pupils, 1))

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        embedding = self.embedding[exercises]
        logits = states @ embedding.T if exercises.ndim == 1 else np.matvec(embedding, states)
        return sigmoid(logits + self.bias[exercises])

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        after = np.empty_like(states)
        _update(self._arrays, states, exercise.astype(np.int32), correct.astype(np.uint8), after)
        return after

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        replay = Replay(np.empty(len(log), dtype=np.float32), self.start(len(rows)))
        _replay(self._arrays, log.columns, np.append(rows, -1), *replay)
        return replay

    def save(self, folder: Path) -> None:
        arrays = {"embedding": self.embedding, "bias": self.bias, "first_state": self.first_state}
        storage.save(folder / "kt", arrays, {"step": self.step})

    @staticmethod
    def load(folder: Path) -> KT:
        arrays, about = storage.load(folder / "kt")
        return KT(arrays["embedding"], arrays["bias"], arrays["first_state"], **about)

    @property
    def _arrays(self) -> tuple:
        return self.embedding, self.bias, self.first_state, np.float32(self.step)


def fit_kt(log: Log, settings: KTSettings, rng: np.random.Generator) -> KT:
    """Back-propagate through the replay, so that replayed states are the ones that predict well."""
    log, held_out = fitting.hold_out(log, rng)
    mix = skill_mix(log.catalogue)
    size = np.sqrt(FIRST_STEP / settings.step / settings.width)
    # Far enough from zero that a run of wrong answers seldom meets the relu.
    first_state = np.full(settings.width, 4 / (size * settings.width) ** 0.75, dtype=np.float32)
    shape = (mix.shape[1], settings.width)
    parameters = fitting.ease_parameters(fit_ease(log, mix)) | {
        "skill": Parameter(size * rng.exponential(0.75, shape), 0.05 * size, 6 * size, low=0),
        "own": Parameter(np.zeros((mix.shape[0], settings.width)), 0.01 * size, 0.5 * size),
    }

    def model(weights: Weights) -> KT:
        embedding = np.maximum(mix @ weights["skill"] + weights["own"], 0)
        bias = fitting.exercise_ease(weights, mix) - embedding @ first_state
        return KT(embedding, bias, first_state, settings.step)

    def slopes(weights: Weights, pupils: Ints) -> Weights:
        kt = model(weights)
        embedding, ease = log_likelihood_slopes(kt, log, pupils)
        embedding *= kt.embedding > 0
        return fitting.ease_slopes(ease, mix) | {"skill": mix.T @ embedding, "own": embedding}

    def held_out_loss(weights: Weights) -> float:
        return fitting.log_loss(model(weights).replay(held_out).chances, held_out.correct)

    return model(fitting.climb(parameters, slopes, log, settings.epochs, rng, held_out_loss))


def log_likelihood_slopes(kt: KT, log: Log, pupils: Ints) -> tuple[Floats, Floats]:
    """By embedding and by ease, which is an exercise's logit at the first state."""
    slopes = np.zeros_like(kt.embedding), np.zeros_like(kt.bias)
    _slopes(kt._arrays, log.columns, pupils, *slopes)
    return slopes


@inlined
def _answer(kt: tuple, state: Floats, exercise: int, correct: int, after: Floats) -> float:
    embedding, bias, _, step = kt
    logit = bias[exercise]
    for i in range(len(state)):
        logit += state[i] * embedding[exercise, i]
    chance = 1 / (1 + np.exp(-logit))
    move = np.float32(step * (correct - chance))
    for i in range(len(state)):
        after[i] = max(state[i] + move * embedding[exercise, i], np.float32(0))
    return chance


@kernel
def _update(kt: tuple, states: Floats, exercise: Ints, correct: Ints, after: Floats) -> None:
    for pupil in range(len(states)):
        _answer(kt, states[pupil], exercise[pupil], correct[pupil], after[pupil])


@kernel
def _replay(kt: tuple, log: tuple, rows: Ints, chances: Floats, kept: Floats) -> None:
    bounds, exercise, correct, _ = log
    after, wanted = kt[2].copy(), 0
    for pupil in range(len(bounds) - 1):
        state = kt[2].copy()
        for row in range(bounds[pupil], bounds[pupil + 1]):
            if row == rows[wanted]:
                for i in range(len(state)):
                    kept[wanted, i] = state[i]
                wanted += 1
            chances[row] = _answer(kt, state, exercise[row], correct[row], after)
            state, after = after, state


@kernel
def _slopes(kt: tuple, log: tuple, pupils: Ints, by_embedding: Floats, by_ease: Floats) -> None:
    bounds, exercise, correct, _ = log
    embedding, _, first_state, step = kt
    tape, chances = np.empty((WINDOW + 1, len(first_state)), np.float32), np.empty(WINDOW)
    for pupil in pupils:
        for i in range(len(first_state)):
            tape[0, i] = first_state[i]
        for first in range(bounds[pupil], bounds[pupil + 1], WINDOW):
            length = min(WINDOW, bounds[pupil + 1] - first)
            for t in range(length):
                chances[t] = _answer(
                    kt, tape[t], exercise[first + t], correct[first + t], tape[t + 1]
                )
            by_state = np.zeros_like(first_state)
            for t in range(length - 1, -1, -1):
                j, surprise = exercise[first + t], correct[first + t] - chances[t]
                by_move = np.float32(0)
                for i in range(len(by_state)):
                    by_state[i] *= np.float32(tape[t + 1, i] > 0)
                    by_move += by_state[i] * embedding[j, i]
                by_logit = np.float32(surprise - by_move * step * chances[t] * (1 - chances[t]))
                move = np.float32(step * surprise)
                by_ease[j] += by_logit
                for i in range(len(by_state)):
                    by_embedding[j, i] += (
                        by_logit * (tape[t, i] - first_state[i]) + move * by_state[i]
                    )
                    by_state[i] += by_logit * embedding[j, i]
            for i in range(len(first_state)):
                tape[0, i] = tape[length, i]

"""Whether a pupil model behaves like pupils, on pupils whom it has not seen.

A model can predict the next answer well and still be useless as a simulator, so three of the
checks let it run on its own answers.
"""

from dataclasses import dataclass

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.logs.log import Log
from lookahead.pupils.protocol import CHANCE_BINS, PupilModel, chance_bins, mean_chance

STARTS = 1500
STRETCH = 20  # Logged exercises that are replayed with simulated answers.
POST_TEST = 4  # Short, since pupils also learn from a test.
REAL_FALL = 0.005


@dataclass(frozen=True)
class Finding:
    check: str
    error: float
    limit: float

    @property
    def passed(self) -> bool:
        return self.error <= self.limit


def calibration(chances: Floats, correct: Ints) -> tuple[Floats, Floats, Ints]:
    """The mean chance, share correct and number of answers in each occupied bin of chance."""
    bins = chance_bins(chances)
    answers = np.bincount(bins, minlength=CHANCE_BINS)
    chance, share = (
        np.bincount(bins, values, CHANCE_BINS)[answers > 0] for values in (chances, correct)
    )
    answers = answers[answers > 0]
    return chance / answers, share / answers, answers


def check_health(model: PupilModel, log: Log, target: Ints) -> list[Finding]:
    """Each limit is a tolerance, plus what chance alone would give in a log of this size."""
    rng = np.random.default_rng(0)
    stretch = min(STRETCH, int(log.lengths.max()))
    has_room = np.flatnonzero(log.lengths[log.pupil] - log.position >= stretch)
    rows = np.sort(rng.permutation(has_room)[:STARTS])
    chances, states = model.replay(log, rows)

    chance, share, answers = calibration(chances, log.correct)
    miscalibration = np.average(np.abs(chance - share), weights=answers)

    asked = rng.choice(target, (len(rows), POST_TEST))
    after = model.update(states, asked[:, 0], np.ones(len(rows), dtype=np.uint8))
    falls = mean_chance(model, after, target) < mean_chance(model, states, target) - REAL_FALL

    ahead = rows[:, None] + np.arange(stretch)
    simulated, states = answer(model, states, log.exercise[ahead], rng)
    excess = simulated - log.correct[ahead]
    trend = np.sign(np.arange(stretch) - (stretch - 1) / 2) * 2 / stretch
    # Stretches overlap in a small log, and then say no more than its answers do.
    independent = min(len(rows), len(log) / stretch)

    def agreement(check: str, excess: Floats, tolerance: float) -> Finding:
        noise = 2 * excess.std() / np.sqrt(independent)
        return Finding(check, float(abs(excess.mean())), float(tolerance + noise))

    tested = answer(model, states, asked, rng)[0] - model.chances(states, asked)
    return [
        Finding(
            "calibration", float(miscalibration), 0.03 + float(np.sqrt(CHANCE_BINS / len(log)))
        ),
        Finding("right_answers", float(falls.mean()), 0.1),
        agreement("share_correct", excess.mean(axis=1), 0.03),
        agreement("growth", excess @ trend, 0.02),
        agreement("post_test", tested.mean(axis=1), 0.05),
    ]


def answer(
    model: PupilModel, states: Floats, exercises: Ints, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Simulated answers (pupils, steps) to exercises in a fixed order, and the last states."""
    correct = np.zeros(exercises.shape, dtype=np.float32)
    for step, exercise in enumerate(exercises.T):
        right = rng.random(len(states)) < model.chances(states, exercise[:, None])[:, 0]
        correct[:, step], states = right, model.update(states, exercise, right.astype(np.uint8))
    return correct, states

"""Which pupils each fit of a model sees, and its refits on random halves of them.

train   all but the test pupils
teach   the pupils from whom policies learn
judge   all the others
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lookahead.logs.log import Log, Part
from lookahead.pupils.fitting import MOST_HELD_OUT_ANSWERS, log_loss

PARTS = {
    "train": (Part.TEACH, Part.JUDGE),
    "teach": (Part.TEACH,),
    "judge": (Part.JUDGE, Part.TEST),
}
LOSSES = "losses.json"

Fit = Callable[[Log, np.random.Generator], Any]


def pupils_of_fit(log: Log, group: str, most_answers: int) -> Log:
    return log.of_parts(*PARTS[group]).sample(most_answers, np.random.default_rng(0))


def halves(log: Log, refits: int) -> Iterator[tuple[Log, Log, np.random.Generator]]:
    """For each refit: its pupils, those left out, and its random numbers.

    Fits on random halves vary about the whole as much as fits on new logs would about the truth.
    """
    for number in range(1, refits + 1):
        rng = np.random.default_rng(number)
        order, half = rng.permutation(log.pupils), max(2, log.pupils // 2)
        left_out = log.of_pupils(np.sort(order[min(half, log.pupils - 1) :]))
        yield log.of_pupils(np.sort(order[:half])), left_out, rng


def save_fits(folder: Path, fit: Fit, log: Log, refits: int, refit: Fit | None = None) -> None:
    """Refits go in half1, half2, ..., and their losses on the pupils left out in a list."""
    fit(log, np.random.default_rng(0)).save(folder)
    losses = []
    for number, (half, left_out, rng) in enumerate(halves(log, refits), start=1):
        model = (refit or fit)(half, rng)
        (folder / f"half{number}").mkdir()
        model.save(folder / f"half{number}")
        left_out = left_out.sample(MOST_HELD_OUT_ANSWERS, np.random.default_rng(0))
        losses.append(log_loss(model.replay(left_out).chances, left_out.correct))
    (folder / LOSSES).write_text(json.dumps(losses))


def fit_folders(folder: Path) -> list[Path]:
    return [folder, *sorted(folder.glob("half*"))]


def best_predictor(folders: list[Path]) -> int:
    """The place of the family whose refits best predicted the pupils whom they left out."""
    return int(np.argmin([sum(json.loads((folder / LOSSES).read_bytes())) for folder in folders]))

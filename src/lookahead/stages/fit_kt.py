"""Fit KT on one group of pupils, or take the user's own embeddings."""

from pathlib import Path

import numpy as np

from lookahead.logs.log import Log
from lookahead.pupils.fits import pupils_of_fit
from lookahead.pupils.kt import fit_kt
from lookahead.pupils.own_embeddings import read_kt
from lookahead.pupils.settings import KTSettings


def run(
    out: Path, answers: Path, embeddings: list[Path], fit: str, model: KTSettings, most_answers: int
) -> None:
    log = pupils_of_fit(Log.load(answers), fit, most_answers)
    if embeddings:
        read_kt(embeddings[0], log.catalogue, model.step).save(out)
    else:
        fit_kt(log, model, np.random.default_rng(0)).save(out)

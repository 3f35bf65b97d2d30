"""Fit BKT on one group of pupils."""

from pathlib import Path

from lookahead.logs.log import Log
from lookahead.pupils.bkt import fit_bkt
from lookahead.pupils.fits import pupils_of_fit, save_fits
from lookahead.pupils.settings import BKTSettings


def run(
    out: Path,
    answers: Path,
    fit: str,
    model: BKTSettings,
    linked: int,
    most_answers: int,
    refits: int,
) -> None:
    log = pupils_of_fit(Log.load(answers), fit, most_answers)
    save_fits(out, lambda pupils, rng: fit_bkt(pupils, model, linked, rng), log, refits)

"""Fit the logistic model on one group of pupils."""

from pathlib import Path

from lookahead.logs.log import Log
from lookahead.pupils.fits import Fit, pupils_of_fit, save_fits
from lookahead.pupils.logistic_fit import fit_logistic
from lookahead.pupils.settings import LogisticSettings


def run(
    out: Path,
    answers: Path,
    fit: str,
    model: LogisticSettings,
    linked: int,
    most_answers: int,
    refits: int,
) -> None:
    log = pupils_of_fit(Log.load(answers), fit, most_answers)

    def fitter(is_refit: bool) -> Fit:
        return lambda pupils, rng: fit_logistic(pupils, model, linked, rng, is_refit)

    save_fits(out, fitter(False), log, refits, refit=fitter(True))

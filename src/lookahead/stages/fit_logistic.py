"""Fit the logistic model on one group of pupils."""

from pathlib import Path

from lookahead.logs.log import Log
from lookahead.pupils.fits import pupils_of_fit
from lookahead.pupils.logistic_fit import fit_logistic
from lookahead.pupils.settings import LogisticSettings


def run(
    out: Path, answers: Path, fit: str, model: LogisticSettings, linked: int, most_answers: int
) -> None:
    log, rng = pupils_of_fit(Log.load(answers), fit, most_answers)
    fit_logistic(log, model, linked, rng).save(out)

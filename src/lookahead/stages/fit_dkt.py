"""Fit DKT on one group of pupils."""

from pathlib import Path

from lookahead.device import pick_device
from lookahead.logs.log import Log
from lookahead.pupils.dkt import fit_dkt
from lookahead.pupils.fits import pupils_of_fit, save_fits
from lookahead.pupils.settings import DKTSettings


def run(
    out: Path,
    answers: Path,
    fit: str,
    model: DKTSettings,
    most_answers: int,
    refits: int,
    device: str,
) -> None:
    log = pupils_of_fit(Log.load(answers), fit, most_answers)
    save_fits(
        out, lambda pupils, rng: fit_dkt(pupils, model, rng, pick_device(device)), log, refits
    )

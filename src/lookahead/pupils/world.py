"""The pupil model inside which policies are trained."""

from pathlib import Path

from lookahead.pupils.bkt import BKT
from lookahead.pupils.fits import best_predictor, fit_folders
from lookahead.pupils.logistic import Logistic
from lookahead.pupils.readable import ReadableModel


def load_world(logistic: Path, bkt: Path) -> list[ReadableModel]:
    """The fit and refits of whichever predicts better: skills that grow, or skills that click."""
    family, folder = [(Logistic, logistic), (BKT, bkt)][best_predictor([logistic, bkt])]
    return [family.load(fit) for fit in fit_folders(folder)]

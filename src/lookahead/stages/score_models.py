"""Score each pupil model on the test pupils."""

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from lookahead.logs.log import Log, Part
from lookahead.logs.target import Target
from lookahead.pupils.families import load_model
from lookahead.pupils.fitting import log_loss
from lookahead.pupils.health import calibration
from lookahead.study.examination import health_table


def run(out: Path, answers: Path, target: Path, most_answers: int, **fits: Path) -> None:
    log = Log.load(answers).of_parts(Part.TEST).sample(most_answers, np.random.default_rng(0))
    models = {name: load_model(folder) for name, folder in fits.items()}
    scores, bins = [], []
    for name, model in models.items():
        chances = model.replay(log).chances
        auc = roc_auc_score(log.correct, chances) if np.ptp(log.correct) else None
        bias = chances.mean(dtype=float) - log.correct.mean()
        scores.append(
            {"model": name, "auc": auc, "bias": bias, "log_loss": log_loss(chances, log.correct)}
        )
        columns = zip(
            ("chance", "share_correct", "answers"), calibration(chances, log.correct), strict=True
        )
        bins.append(pl.DataFrame({"model": name} | dict(columns)))
    pl.DataFrame(scores).write_parquet(out / "pupil_models.parquet")
    pl.concat(bins).write_parquet(out / "calibration.parquet")
    health_table(models, log, Target.load(target)).write_parquet(
        out / "pupil_models_health.parquet"
    )

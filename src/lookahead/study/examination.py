"""The health of several pupil models, as one table."""

from dataclasses import asdict

import numpy as np
import polars as pl

from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.fitting import log_loss
from lookahead.pupils.health import check_health
from lookahead.pupils.protocol import PupilModel

MOST_ANSWERS = 200_000


def health_table(models: dict[str, PupilModel], log: Log, target: Target) -> pl.DataFrame:
    """A row for each model and check, with the model's loss on the same pupils."""
    log, rows = log.sample(MOST_ANSWERS, np.random.default_rng(0)), []
    for name, model in models.items():
        loss = log_loss(model.replay(log).chances, log.correct)
        for finding in check_health(model, log, target.sample):
            rows.append(
                {"model": name, **asdict(finding), "passed": finding.passed, "log_loss": loss}
            )
    return pl.DataFrame(rows)

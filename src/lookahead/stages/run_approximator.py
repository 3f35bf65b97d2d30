"""Train one approximator on one task from one seed."""

import logging
from pathlib import Path

from lookahead.approximators.settings import ModelSettings
from lookahead.control.tasks import Environment
from lookahead.control.training import train


def run(
    out: Path,
    environment: Environment,
    model: str,
    seed: int,
    settings: ModelSettings,
    steps: int,
    episodes: int,
) -> None:
    record = train(environment, model, settings, steps, seed, episodes)
    if record.diverged:
        logging.getLogger(__name__).warning("The Q-values diverged, which stopped the run.")
    record.save(out)

"""Whether a log is too small, or too rigid in order, to support a new policy."""

import numpy as np
import polars as pl

from lookahead.arrays import Ints
from lookahead.logs.enough import too_little
from lookahead.logs.log import Log
from lookahead.logs.target import Target

TOO_PREDICTABLE = 0.8


def obstacle(log: Log, target: Target, most_answers: int) -> str | None:
    """Why no verdict can be given, or None."""
    on_target = np.isin(log.exercise, target.exercises, kind="table").sum()
    small = too_little(log.pupils, len(log), int(on_target), len(target.exercises))
    rigid = too_rigid(log.sample(most_answers, np.random.default_rng(0)))
    return " ".join(filter(None, [small, rigid])) or None


def too_rigid(log: Log) -> str | None:
    """Why the order says too little, or None."""
    skill = log.catalogue.skills_of[log.exercise, 0]
    for what, served, clue, told_by in [
        ("exercise", log.exercise, log.previous_exercise, "the one before it"),
        ("exercise", log.exercise, log.position, "its place in the pupil's history"),
        ("skill", skill, log.position, "its place in the pupil's history"),
    ]:
        share, blind = (_foretold(log, served, given) for given in (clue, np.zeros_like(clue)))
        if share - blind > TOO_PREDICTABLE * (1 - blind):
            return (
                f"The order is too rigid: for {share:.0%} of answers, the {what} follows from "
                f"{told_by}. The log cannot show what another order would do."
            )
    return None


def _foretold(log: Log, served: Ints, clue: Ints) -> float:
    """How often the commonest value for a clue, among every other pupil, holds for the rest."""
    table = pl.DataFrame({"served": served, "clue": clue})
    known, unseen = table.filter(log.pupil % 2 == 0), table.filter(log.pupil % 2 == 1)
    counts = known.group_by("clue", "served").len().sort("len", "served")
    usual = counts.group_by("clue").last()
    return len(unseen.join(usual, on=["clue", "served"], how="semi")) / max(len(unseen), 1)

"""Gather the KT and DKT states from which Task 1's sessions start."""

from pathlib import Path

from lookahead.logs.log import Log, Part
from lookahead.logs.target import Target
from lookahead.pupils.dkt import DKT
from lookahead.pupils.kt import KT
from lookahead.simulator.starts import start_pool


def run(out: Path, answers: Path, target: Path, kt: Path, dkt: Path, warm_up: int | None) -> None:
    log, exercises = (
        Log.load(answers).of_parts(Part.TEACH, Part.JUDGE),
        Target.load(target).exercises,
    )
    start_pool(log, exercises, warm_up, KT.load(kt), DKT.load(dkt)).save(out)

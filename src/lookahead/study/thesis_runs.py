"""The record of each training run of Task 1, and the choice among grid points."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

BP, MENDED = "bp", "mended"


class Evaluation(NamedTuple):
    step: int
    arae: float
    critic_loss: float


@dataclass(frozen=True)
class Run:
    name: str  # "rl10", "rl20", ... or MENDED.
    horizon: int
    rate: float
    alpha: float
    seed: int
    curve: list[Evaluation]
    diverged_at: int | None

    def save(self, folder: Path) -> None:
        (folder / "run.json").write_text(json.dumps(asdict(self), indent=1))

    @staticmethod
    def load(folder: Path) -> Run:
        record = json.loads((folder / "run.json").read_bytes())
        return Run(**record | {"curve": [Evaluation(*point) for point in record["curve"]]})


def winners(runs: Iterable[Run]) -> list[Run]:
    """For each name, the finished runs of its best grid point, which may be none.

    The best is the one whose last evaluation is highest, averaged over seeds. A point that lost
    seeds to divergence ranks below any that lost fewer, however well the survivors did.
    """
    grids: dict[str, dict[tuple[float, float], list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        if run.diverged_at is None:
            grids[run.name][run.rate, run.alpha].append(run)
    return [run for grid in grids.values() for run in max(grid.values(), key=_merit)]


def _merit(finished: list[Run]) -> tuple[int, float]:
    return len(finished), fmean(run.curve[-1].arae for run in finished)

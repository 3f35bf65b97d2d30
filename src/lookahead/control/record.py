"""What one run leaves behind."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from lookahead.control.readings import Reading
from lookahead.control.tasks import Environment

POINTS = 20  # Evaluations along a run.


@dataclass
class Run:
    environment: Environment
    model: str
    seed: int
    steps: int
    evaluation_returns: list[float] = field(default_factory=list)  # (points,)
    training_returns: list[float] = field(default_factory=list)  # Means since the last point.
    steps_to_target: int | None = None  # None is a failure.
    seconds: float = 0.0  # CPU time, without the evaluations.
    diverged: bool = False
    reading: Reading | None = None

    def save(self, folder: Path) -> None:
        (folder / "run.json").write_bytes(_JSON.dump_json(self))

    @staticmethod
    def load(folder: Path) -> Run:
        return _JSON.validate_json((folder / "run.json").read_bytes())


_JSON = TypeAdapter(Run)

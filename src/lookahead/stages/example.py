"""Write a simulated school's log."""

from pathlib import Path

from lookahead.schools.kinds import example_answers
from lookahead.schools.settings import ExampleSettings


def run(out: Path, school: ExampleSettings) -> None:
    example_answers(school).write_parquet(out / "answers.parquet")

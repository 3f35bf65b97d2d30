"""`lookahead recommend`: each pupil's next exercise, as CSV."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy import polars as pl

from lookahead.errors import InputError
lazy from lookahead.logs.reading import read
lazy from lookahead.policy import Policy
lazy from lookahead.tables import without_formulas


def recommend(
    folder: Annotated[Path, Argument(help="A study's results/policy.")],
    history: Annotated[Path | None, Option(help="Past answers, in any format of logs.")] = None,
    steps_left: Annotated[
        int | None, Option(help="Exercises to go in this session. By default, all of it.")
    ] = None,
    top: Annotated[int, Option(help="Exercises for each pupil, best first.")] = 1,
    pupil: Annotated[list[str] | None, Option(help="A pupil with no answers yet.")] = None,
    exercise: Annotated[list[str] | None, Option(help="Recommend only these.")] = None,
    explore: Annotated[float, Option(help="The probability of a random exercise.")] = 0.0,
    seed: Annotated[int | None, Option(min=0, help="Makes exploring repeatable.")] = None,
) -> None:
    """Print each pupil's next exercise as CSV. --pupil and --exercise may be repeated."""
    if not history and not pupil:
        raise InputError("Name the pupils: by their answers with --history, or with --pupil.")
    policy = Policy.load(folder)
    answers = pl.DataFrame()
    if history:
        answers = read([history], policy.manifest.logs, is_history=True).answers
    table = policy.recommend(
        answers, steps_left, top, pupils=pupil or (), exercises=exercise, explore=explore, seed=seed
    )
    print(policy.manifest.description, file=sys.stderr)
    # Ids are keys that a program looks up, so they stay exactly as they are.
    table = table.with_columns(without_formulas(table.select("skill")))
    sys.stdout.buffer.write(table.write_csv().encode())

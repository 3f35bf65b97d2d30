"""The `example` section of params.yaml."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from lookahead.schema import Section

Kind = Literal["prerequisite", "chain", "no-prerequisite", "null-effect", "mastery"]


class ExampleSettings(Section):
    kind: Kind | None = None
    """The simulated school to study while data/raw holds no log. With none, that is an error."""
    seed: NonNegativeInt = 0
    """Draws the school's sizes and rates, and its pupils."""
    pupils: PositiveInt = 5000
    """Pupils in its log."""
    answers: PositiveInt = 80
    """Answers from each pupil."""
    skills: PositiveInt | None = None
    """Skills, at least 3. By default the seed draws 4 to 6."""
    exercises: PositiveInt | None = None
    """Exercises in all. By default the seed draws 40 to 60 for each skill."""

"""The `split` section of params.yaml."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, model_validator

from lookahead.schema import Section


class SplitSettings(Section):
    test: Annotated[float, Field(gt=0, lt=1)] = 0.2
    """Share of pupils on whom pupil models are tested, unless the log has a `split` column."""
    judge: Annotated[float, Field(ge=0, lt=1)] = 0.3
    """Share of pupils who, with the test pupils, fit the judges. Policies learn from the rest."""
    seed: NonNegativeInt = 0
    """Decides which pupils go where."""
    session_gap_minutes: PositiveFloat = 30
    """A longer pause ends a session, unless the log has a `session` column."""

    @model_validator(mode="after")
    def _leave_pupils_to_learn_from(self) -> Self:
        if self.test + self.judge >= 1:
            raise ValueError("test and judge must add up to less than 1.")
        return self

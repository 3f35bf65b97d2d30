"""The `logs:` section of params.yaml."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from lookahead.schema import Section

# One name or a list of them. The empty list says that the logs have no such column.
Names = Annotated[
    list[str] | None, BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f'"{name}" is not an encoding. One is cp1251.') from None
    return name


class Columns(Section):
    pupil: Names = None
    """The column of pupil ids. Several columns make one id together."""
    exercise: Names = None
    """The column of exercise ids. Several columns make one id together."""
    correct: Names = Field(default=None, max_length=1)
    """The column that says right or wrong, or holds marks."""
    skill: Names = None
    """The column of skills, or several such columns."""
    time: Names = None
    """The column of times, or a date column and a clock column. `[]` keeps the file's order."""
    order: Names = Field(default=None, max_length=1)
    """A column of numbers that orders each pupil's answers where times tie or are absent."""
    answer_id: Names = Field(default=None, max_length=1)
    """A column that identifies an answer, so that one found in two files counts once."""
    mode: Names = Field(default=None, max_length=1)
    """The column that says `adaptive` or `lesson`."""
    session: Names = Field(default=None, max_length=1)
    """The column of session ids."""
    split: Names = Field(default=None, max_length=1)
    """The column that says `train` or `test`."""
    arm: Names = Field(default=None, max_length=1)
    """The column that names the arm of an A/B test."""
    probability: Names = Field(default=None, max_length=1)
    """The column with the probability that the policy had of choosing this exercise."""


class LogSettings(Section):
    columns: Columns = Columns()
    """Which column has which role, where the usual names do not settle it."""
    pass_mark: float | None = Field(default=None, gt=0)
    """The lowest mark that counts as right. Without it only 1 does, and more is refused."""
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    """How to read 03/04/2024, where no date in the logs settles it."""
    time_unit: Literal["s", "ms", "us", "ns", "days"] | None = None
    """The unit of times that are plain numbers. By default their size decides."""
    skill_separator: str | None = Field(default=None, min_length=1)
    """What stands between the skills of one answer, if not `;`."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """The encoding of text files that are neither Unicode nor Western, such as `cp1251`."""
    retries: Literal["drop", "keep"] = "drop"
    """Whether models see an answer that retries the exercise just shown."""

"""What every section of params.yaml has in common."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from lookahead.errors import did_you_mean

T = TypeVar("T", int, float, str)


class Section(BaseModel):
    """Settings that cannot change once read. A field's docstring is its line in the manual."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if given is None:  # A heading whose lines are all commented out.
            return {}
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                hint = did_you_mean(str(key), cls.model_fields)
                hint = hint or f" The keys here are {', '.join(cls.model_fields)}."
                raise ValueError(f'"{key}" is not a parameter.{hint}')
        return given

    @field_validator("*", mode="wrap")
    @classmethod
    def _take_a_choice_in_any_case(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            return validate(given)
        except ValidationError as error:
            if isinstance(given, str) and error.errors()[0]["type"] == "literal_error":
                return validate(given.lower())
            raise


# Sorted and without repeats, so that reordering a list reruns nothing.
Several = Annotated[list[T], Field(min_length=1), AfterValidator(lambda items: sorted(set(items)))]
Share = Annotated[float, Field(gt=0, le=1)]

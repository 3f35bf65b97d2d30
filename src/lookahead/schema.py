"""What every section of params.yaml has in common."""

from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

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
    def _check_spelling(cls, given: Any) -> Any:
        if given is None:  # A heading whose lines are all commented out.
            return {}
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                hint = did_you_mean(str(key), cls.model_fields)
                hint = hint or f" The keys here are {', '.join(cls.model_fields)}."
                raise ValueError(f'"{key}" is not a parameter.{hint}')
        return {key: _as_listed(given[key], cls.model_fields[key].annotation) for key in given}


def _as_listed(value: Any, annotation: Any) -> Any:
    """A choice in another letter case, as the annotation spells it."""
    for part in get_args(annotation) if isinstance(value, str) else ():
        is_same = isinstance(part, str) and part.lower() == value.lower()
        value = part if is_same else _as_listed(value, part)
    return value


# Sorted and without repeats, so that reordering a list reruns nothing.
Several = Annotated[list[T], Field(min_length=1), AfterValidator(lambda items: sorted(set(items)))]
Share = Annotated[float, Field(gt=0, le=1)]

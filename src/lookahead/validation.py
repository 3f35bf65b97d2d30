"""Settings from what a user gave, or an error that says which value is wrong."""

from typing import Any

from pydantic import ValidationError

from lookahead.errors import InputError
from lookahead.schema import Section


def validated[S: Section](schema: type[S], given: dict[str, Any], source: str) -> S:
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        raise InputError("\n".join(_explain(source, fault) for fault in error.errors())) from None


def _explain(source: str, fault: Any) -> str:
    place = ", ".join(filter(None, [source, ".".join(map(str, fault["loc"]))]))
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    return f"{place}: {fault['msg']}, but it is {fault['input']!r}."

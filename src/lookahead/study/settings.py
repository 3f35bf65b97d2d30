"""The `comparison` and `verdict` sections of params.yaml."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, PositiveInt

from lookahead.approximators.settings import IMPORT_PATH, Regressor
from lookahead.schema import Section


def _import_path(name: str) -> str:
    if not IMPORT_PATH.fullmatch(name := name.replace(":", ".")):
        raise ValueError(f'"{name}" is not an import path, such as plugins.mine.easiest_first.')
    return name


def _regressor(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


ImportPath = Annotated[str, AfterValidator(_import_path)]


class ComparisonSettings(Section):
    starts: PositiveInt = 1000
    """Simulated sessions of each policy under each judge. A judge's refits see a third of them."""
    refits: Annotated[int, Field(ge=2)] = 8
    """Refits of each judge, whose spread widens its intervals. DKT has a third as many."""
    post_test: PositiveInt = 20
    """Exercises in the test that would end a real A/B test."""
    approximators: list[Annotated[Regressor, BeforeValidator(_regressor)]] = [Regressor()]
    """Regressors that join as tutors, by name or as `{name: svr, parameters: {C: 3}}`."""
    policies: list[ImportPath] = []
    """Your own policies, by import path."""
    judges: list[ImportPath] = []
    """Your own pupil models, by import path, to sit as judges."""


class VerdictSettings(Section):
    margin: NonNegativeFloat = 0.01
    """The least gain that counts. `better` needs a whole interval above it."""

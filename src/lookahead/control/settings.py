"""The `approximators` section of params.yaml."""

from functools import reduce
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from lookahead.approximators.settings import IMPORT_PATH, Argument, ModelSettings
from lookahead.control.presets import PRESETS, TUNED, preset
from lookahead.control.tasks import TASKS, Environment
from lookahead.errors import did_you_mean
from lookahead.schema import Section, Several

SHORT_STEPS: dict[Environment, int] = {
    "SimpleGridworld": 5_000,
    "WindyGridworld": 4_000,
    "CartPole": 4_000,
    "LunarLander": 4_000,
}
_MODEL_SETTINGS: TypeAdapter[ModelSettings] = TypeAdapter(ModelSettings)


def _known_model(name: str) -> str:
    if name not in PRESETS and not IMPORT_PATH.fullmatch(name):
        raise ValueError(
            f'"{name}" is not a model.{did_you_mean(name, PRESETS)} Name one of '
            f"{', '.join(PRESETS)}, or a regressor such as sklearn.linear_model.Ridge."
        )
    return name


Model = Annotated[str, AfterValidator(_known_model)]
Changes = dict[str, Any]
Grid = dict[str, Annotated[list[Argument], Field(min_length=1)]]


class TuningSettings(Section):
    seeds: PositiveInt = 3
    """Runs of each candidate, from seeds that the study never uses."""
    episodes: PositiveInt = 3
    """Greedy episodes that score a candidate at the end of each run."""
    factors: Several[PositiveFloat] = Field(default=[0.5, 1, 2])
    """A model without a grid tries its main settings multiplied by each of these."""
    grids: dict[Model, Grid] = Field(default={})
    """Values to try in every combination, such as `svr: {parameters.C: [1, 3, 10]}`."""


class ApproximatorSettings(Section):
    environments: list[Environment] = Field(default=list(TASKS), min_length=1)
    """The tasks to run."""
    models: Several[Model] = Field(default=sorted(PRESETS))
    """The models to compare. An import path adds a scikit-learn regressor."""
    seeds: PositiveInt = 3
    """Runs of each model on each task. The thesis has 30."""
    seeds_for: dict[Environment, dict[Model, PositiveInt]] = Field(default={})
    """Exceptions to `seeds`, such as `LunarLander: {gp: 2}`."""
    steps: dict[Environment, PositiveInt] = SHORT_STEPS
    """Training steps in a run. The thesis has 5,000, 20,000, 20,000 and 50,000."""
    episodes: PositiveInt = 10
    """Greedy episodes in one evaluation."""
    changes: dict[Literal["all", Environment], dict[Model, Changes]] = Field(default={})
    """Departures from the thesis's settings, such as `CartPole: {gp: {ucb: 2}}`, or under `all`."""
    tuning: TuningSettings = TuningSettings()

    @field_validator("environments")
    @classmethod
    def _in_the_usual_order(cls, given: list[Environment]) -> list[Environment]:
        return [name for name in TASKS if name in given]

    def seeds_of(self, environment: Environment, model: str) -> list[int]:
        return list(range(self.seeds_for.get(environment, {}).get(model, self.seeds)))

    def steps_of(self, environment: Environment) -> int:
        return (SHORT_STEPS | self.steps)[environment]

    def settings_of(self, environment: Environment, model: str, *more: Changes) -> ModelSettings:
        layers = [self.changes.get(place, {}).get(model, {}) for place in ("all", environment)]
        merged = reduce(_overlay, [*layers, *more], preset(environment, model))
        try:
            return _MODEL_SETTINGS.validate_python(merged)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ", ".join([f"{model} on {environment}", *map(str, fault["loc"][1:])])
            raise ValueError(f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None

    def candidates_of(self, environment: Environment, model: str) -> list[ModelSettings]:
        """The grid to search. The settings in use come first, so that they win a tie."""
        current = self.settings_of(environment, model)
        grid = self.tuning.grids.get(model) or {
            path: _around(
                reduce(dict.__getitem__, path.split("."), current.model_dump()), self.tuning.factors
            )
            for path in TUNED.get(model, [])
        }
        candidates = [current]
        for values in product(*grid.values()):
            candidate = self.settings_of(environment, model, *map(_nest, grid, values, strict=True))
            candidates += [candidate] * (candidate not in candidates)
        return candidates

    @model_validator(mode="after")
    def _refuse_bad_changes(self) -> ApproximatorSettings:
        for environment, model in product(self.environments, self.models):
            check = self.candidates_of if model in self.tuning.grids else self.settings_of
            check(environment, model)
        return self


def _overlay(settings: Changes, changes: Changes) -> Changes:
    """A change to one of a regressor's parameters leaves the others as they were."""
    merged = settings | changes
    if isinstance(changes.get("parameters"), dict):
        merged["parameters"] = settings.get("parameters", {}) | changes["parameters"]
    return merged


def _around(value: Any, factors: list[float]) -> list[Any]:
    if isinstance(value, int):
        return [max(1, round(value * factor)) for factor in factors]
    return [value * factor for factor in factors] if isinstance(value, float) else [value]


def _nest(path: str, value: Any) -> Changes:
    first, _, rest = path.partition(".")
    return {first: {rest: value} if rest else value}

"""What sets each kind of approximator."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from lookahead.errors import did_you_mean
from lookahead.schema import Section, Share

REGRESSORS = {
    "tree": "sklearn.tree.DecisionTreeRegressor",
    "forest": "sklearn.ensemble.RandomForestRegressor",
    "extra_trees": "sklearn.ensemble.ExtraTreesRegressor",
    "svr": "sklearn.svm.SVR",
    "knn": "sklearn.neighbors.KNeighborsRegressor",
    "gp": "lookahead.approximators.kernels.fixed_gp",
}
IMPORT_PATH = re.compile(r"\w+(\.\w+)+")


def _known_regressor(name: str) -> str:
    if name not in REGRESSORS and not IMPORT_PATH.fullmatch(name):
        raise ValueError(
            f'"{name}" is not a regressor.{did_you_mean(name, REGRESSORS)} Name one of '
            f"{', '.join(REGRESSORS)}, or a class such as sklearn.linear_model.Ridge."
        )
    return name


def _typed(value: Any) -> Any:
    """Settings arrive as text, and scikit-learn tells 1 from 1.0."""
    if isinstance(value, list):
        return [_typed(item) for item in value]
    try:
        return json.loads(value.lower()) if isinstance(value, str) else value
    except ValueError:
        return value


Argument = Annotated[Any, BeforeValidator(_typed)]


class Regressor(Section):
    name: Annotated[str, AfterValidator(_known_regressor)] = "tree"
    """tree, forest, extra_trees, svr, knn, gp, or the import path of a scikit-learn regressor."""
    parameters: dict[str, Argument] = Field(default={})
    """Its arguments, as scikit-learn names them. `gp` takes `length_scale` and `noise`."""


class _Learning(Section):
    discount: Share = 0.99
    """What a reward is worth for each step of waiting."""
    epsilon_drop: Annotated[float, Field(ge=0, le=1)] = 0.95
    """How far the share of random actions falls from 1."""
    epsilon_span: Share = 0.3
    """The share of the run over which it falls."""


class NetworkSettings(_Learning):
    kind: Literal["network"] = "network"
    """A linear or neural model, trained as a deep Q-network."""
    degree: PositiveInt = 1
    """The highest degree of the state's polynomial features."""
    hidden: list[PositiveInt] = Field(default=[])
    """The widths of the hidden layers. With none, the model is linear."""
    batch: PositiveInt = 32
    """Transitions in one update."""
    learning_rate: PositiveFloat = 0.02
    """Adam's first step size."""
    rate_factor: Share = 0.99
    """What the learning rate is multiplied by, once every `rate_period`."""
    rate_period: PositiveInt = 1000
    """Updates between cuts of the learning rate."""
    target_period: PositiveInt = 50
    """Updates between copies to the target network."""


class FittedQSettings(_Learning, Regressor):
    kind: Literal["fitted_q"] = "fitted_q"
    """A regressor, refitted by fitted Q-iteration."""
    batch: PositiveInt = 512
    """Transitions stored before the first fit and, without a threshold, drawn for each fit."""
    period: PositiveInt = 1
    """Steps between fits."""
    threshold: NonNegativeFloat | None = None
    """Store only transitions farther than this from all stored ones, and fit on them all."""
    resample: bool = False
    """With a threshold, fit on a draw with replacement from the stored transitions."""
    save_period: PositiveInt | None = None
    """Steps between saving the model into the average that acts and sets targets."""
    saved_limit: PositiveInt = 20
    """The most saved models. The oldest makes way."""
    ucb: NonNegativeFloat | None = None
    """Explore by the mean plus this many standard deviations, not at random. For `gp` only."""

    @model_validator(mode="after")
    def _refuse_ucb_without_a_variance(self) -> FittedQSettings:
        if self.ucb is not None and self.name != "gp":
            raise ValueError(f"ucb needs a Gaussian process, but the regressor is {self.name}.")
        return self


class OnlineGPSettings(_Learning):
    kind: Literal["online_gp"] = "online_gp"
    """A sparse Gaussian process, updated once for each transition."""
    length_scale: PositiveFloat = 1.0
    """The width of the kernel."""
    noise_deviation: PositiveFloat = 0.5
    """The standard deviation of the targets' noise."""
    prior_mean: float = 0.0
    """The value expected where nothing has been seen."""
    tolerance: Annotated[float, Field(gt=0, lt=1)] = 0.05
    """How novel an input must be to join the basis."""
    basis_limit: PositiveInt = 1000
    """The most basis points. The least useful makes way."""
    target_bonus: NonNegativeFloat = 2.0
    """Targets maximise the mean plus this many predictive variances."""
    ucb: NonNegativeFloat | None = None
    """Explore by the mean plus this many standard deviations, not at random."""


ModelSettings = Annotated[
    NetworkSettings | FittedQSettings | OnlineGPSettings, Field(discriminator="kind")
]

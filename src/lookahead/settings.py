"""The whole of params.yaml. Each section's schema lives beside the code that it sets."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from lookahead.agents.settings import PlannerSettings
from lookahead.control.settings import ApproximatorSettings
from lookahead.logs.settings import LogSettings
from lookahead.logs.split_settings import SplitSettings
from lookahead.pupils.settings import PupilModelSettings
from lookahead.schema import Section, Several
from lookahead.schools.settings import ExampleSettings
from lookahead.study.settings import ComparisonSettings, VerdictSettings
from lookahead.study.thesis_settings import ThesisSettings
from lookahead.study.validation_settings import ValidationSettings


class Settings(Section):
    target_skill: str | None = None
    """The skill to teach. By default, the one with the most exercises."""
    session_length: PositiveInt = 20
    """Exercises in one session."""
    horizons: Several[PositiveInt] = [1, 2, 5, 10, 20]
    """How many exercises ahead the planners look."""
    seeds: Several[NonNegativeInt] = [11, 12, 13]
    """Every agent is trained once for each."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where networks are trained. `auto` takes the GPU when there is one."""
    logs: LogSettings = LogSettings()
    example: ExampleSettings = ExampleSettings()
    split: SplitSettings = SplitSettings()
    pupil_models: PupilModelSettings = PupilModelSettings()
    planner: PlannerSettings = PlannerSettings()
    comparison: ComparisonSettings = ComparisonSettings()
    verdict: VerdictSettings = VerdictSettings()
    thesis: ThesisSettings = ThesisSettings()
    validation: ValidationSettings = ValidationSettings()
    approximators: ApproximatorSettings = ApproximatorSettings()

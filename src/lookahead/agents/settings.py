"""The `planner` section of params.yaml."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from lookahead.schema import Section


class PlannerSettings(Section):
    sweeps: PositiveInt = 160
    """Rounds of fresh imagined answers, each followed by a few gradient steps."""
    hidden: PositiveInt = 32
    """Units in each hidden layer."""
    width: PositiveInt = 16
    """Length of the two vectors whose product scores an exercise."""
    refits: PositiveInt = 2
    """Refits of the pupil model that planners consult, and that help to choose a policy."""
    pessimism: NonNegativeFloat = 0.5
    """Standard deviations among those fits that are taken off an exercise's worth."""
    least_answers: NonNegativeInt = 10
    """An exercise with fewer answers than this in the log is served only as a last resort."""

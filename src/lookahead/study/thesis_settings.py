"""The `thesis` section of params.yaml."""

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.schema import Section, Several, Share


class Task1Settings(Section):
    steps: PositiveInt = 3000
    """Critic updates for each agent."""
    evaluate_every: PositiveInt = 500
    """Steps between evaluations in the simulator. Each also leaves a checkpoint."""
    episodes: PositiveInt = 50
    """Simulated sessions in one evaluation."""
    neighbours: Share = 0.05
    """The share of the catalogue, nearest to the actor's output, among which the critic picks."""
    loss_limit: PositiveFloat = 1000
    """An agent has diverged, and stops, when its critics' loss passes this. It starts near 1."""


class Task2Settings(Section):
    sessions: PositiveInt = 11_600
    """The most logged sessions to replay."""
    longest: PositiveInt = 40
    """Logged sessions with more answers than this are left out."""
    neighbours: Share = 0.2
    """The share of the target skill's exercises among which the critic picks."""


class ThesisSettings(Section):
    enabled: bool = True
    """Whether to train the TD3+BC agents and draw the thesis's figures."""
    horizons: Several[PositiveInt] | None = None
    """Answers between terminals. By default, the two longest of the top-level horizons."""
    learning_rates: Several[PositiveFloat] = [3e-3]
    """One side of the grid: Adam's rate for actor and critics."""
    alphas: Several[PositiveFloat] = [1.7]
    """The other side: how much the critic's opinion weighs against copying the log."""
    transitions: PositiveInt = 500_000
    """Agents learn from whole pupils, drawn at random until they have given this many answers."""
    warm_up: NonNegativeInt | None = None
    """Answers that a pupil must have given before a simulated start. By default, from the log."""
    agent: TD3BCSettings = TD3BCSettings()
    task1: Task1Settings = Task1Settings()
    task2: Task2Settings = Task2Settings()

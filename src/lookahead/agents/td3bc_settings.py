"""The settings of TD3+BC that no grid varies."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from lookahead.schema import Section, Share


class TD3BCSettings(Section):
    hidden: PositiveInt = 64
    """Units in each of the two hidden layers of actor and critics."""
    batch: PositiveInt = 256
    """Transitions in one update."""
    discount: Annotated[float, Field(ge=0, le=1)] = 0.9
    """γ. The mended agent does not discount."""
    policy_delay: PositiveInt = 10
    """Critic updates for each update of the actor and the target networks."""
    tau: Share = 0.05
    """τ: how far the target networks move toward the trained ones in each of their updates."""
    noise: NonNegativeFloat = 0.09
    """The standard deviation of the noise on the target actor's output."""
    noise_clip: NonNegativeFloat = 0.2
    """The largest size of that noise."""

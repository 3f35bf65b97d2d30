"""Differences between policies, with intervals over pupils, seeds and refits of the judge."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri, stdtrit

from lookahead.arrays import Floats

CONFIDENCE, POWER = 0.95, 0.8
# Refits show a judge's noise but not its bias. This is the bias, as a share of the difference,
# that was seen in simulated schools other than those of the validation. Priors pull every effect
# toward zero, so a judge understates by more than it overstates.
OVERSTATES, UNDERSTATES = 0.1, 0.3


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @staticmethod
    def around(value: float, *variances: tuple[float, float]) -> Estimate:
        """From independent (variance, degrees of freedom) parts, by Welch and Satterthwaite."""
        total = sum(variance for variance, _ in variances)
        wobble = sum(variance**2 / max(freedom, 1) for variance, freedom in variances)
        reach = stdtrit(total**2 / wobble, (1 + CONFIDENCE) / 2) * total**0.5 if wobble else 0.0
        return Estimate(float(value), float(value - reach), float(value + reach))


@dataclass(frozen=True)
class Trials:
    """One judge's trials."""

    gains: pl.DataFrame  # policy, fit, seed, start, pupil, gain

    def difference(self, policy: str, reference: str) -> Estimate:
        (ours, our_shifts), (theirs, their_shifts) = self._of(policy), self._of(reference)
        # Seed by seed if both have them, since two horizons of a planner share a training.
        gains = ours - (theirs if len(ours) == len(theirs) else theirs.mean(axis=0))
        pupil = np.unique(
            self.gains.filter(policy=policy, fit=0, seed=0)["pupil"], return_inverse=True
        )[1]
        by_pupil = np.bincount(pupil, gains.mean(axis=0) - gains.mean())
        shifts = our_shifts - their_shifts
        noise: list[tuple[Any, float]] = [
            (by_pupil @ by_pupil / len(pupil) ** 2, len(by_pupil) - 1),
            # One seed is deployed, so their variance is not divided by their number.
            (gains.mean(axis=1).var(ddof=1) if len(gains) > 1 else 0, len(gains) - 1),
            (shifts @ shifts / max(len(shifts), 1), len(shifts)),
        ]
        value = gains.mean()
        below, above = (
            Estimate.around(value, *noise, ((share * value) ** 2, np.inf))
            for share in (OVERSTATES, UNDERSTATES)[:: 1 if value > 0 else -1]
        )
        return Estimate(below.value, below.low, above.high)

    def rise(self, policy: str) -> float:
        return float(self._of(policy)[0].mean())

    def _of(self, policy: str) -> tuple[Floats, Floats]:
        """Gains under the whole fit (seeds, starts), and how far each refit moves their mean."""
        own = self.gains.filter(policy=policy)
        whole = own.filter(fit=0)
        paired = own.filter(pl.col("fit") > 0).join(whole, on=["seed", "start"], suffix="_whole")
        shifts = (
            paired.group_by("fit").agg((pl.col("gain") - pl.col("gain_whole")).mean()).sort("fit")
        )
        gains = whole["gain"].to_numpy().astype(float).reshape(whole["seed"].n_unique(), -1)
        return gains, shifts["gain"].to_numpy().astype(float)


def pupils_per_arm(gain: float, variances: tuple[float, float]) -> int:
    """For a two-sided test of two means, given the variance of each arm's scores."""
    reach = ndtri((1 + CONFIDENCE) / 2) + ndtri(POWER)
    # The last term allows for estimating the variances, as a t-test must.
    return int(np.ceil(reach**2 * sum(variances) / gain**2 + ndtri((1 + CONFIDENCE) / 2) ** 2 / 4))

"""Intervals and test sizes, against SciPy and against repeated draws from a known truth."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from lookahead.study.intervals import Estimate, Trials, pupils_per_arm


def trials(gain=0.0, by_pupil=0.0, by_seed=0.0, by_fit=0.0, rng=None):
    """Ours beats the rule by `gain`, with noise of these sizes. Each pupil has four starts."""
    rng, start = rng or np.random.default_rng(0), np.arange(200)
    luck, pupils = rng.normal(size=200), rng.normal(0, by_pupil, 50)[start // 4]
    seeds, fits = rng.normal(0, by_seed, 3), rng.normal(0, by_fit, 9)
    fits[1:] += fits[0]  # Refits scatter about the whole fit as it does about the truth.
    meetings = [(0, 0), (0, 1), (0, 2), *((fit, fit % 3) for fit in range(1, 9))]
    rows = [("ours", f, s, luck + gain + pupils + seeds[s] + fits[f]) for f, s in meetings]
    rows += [("rule", fit, 0, luck) for fit in range(9)]
    shared = {"start": start, "pupil": start // 4}
    keys = "policy", "fit", "seed", "gain"
    return Trials(
        pl.concat(pl.DataFrame(dict(zip(keys, row, strict=True)) | shared) for row in rows)
    )


def test_parts_combine_as_in_welchs_test():
    rng = np.random.default_rng(0)
    one, other = rng.normal(1, 3, 5), rng.normal(0, 1, 12)
    parts = [(sample.var(ddof=1) / len(sample), len(sample) - 1) for sample in (one, other)]
    expected = stats.ttest_ind(one, other, equal_var=False).confidence_interval()
    assert Estimate.around(one.mean() - other.mean(), *parts)[1:] == pytest.approx(expected)


def test_luck_that_both_policies_share_cancels():
    assert trials().difference("ours", "rule") == pytest.approx((0, 0, 0), abs=1e-12)


@pytest.mark.parametrize("noise", ["by_pupil", "by_seed", "by_fit"])
def test_each_kind_of_noise_is_covered(noise):
    rng = np.random.default_rng(1)
    found = [trials(**{noise: 0.1}, rng=rng).difference("ours", "rule") for _ in range(60)]
    assert sum(low <= 0 <= high for _, low, high in found) >= 53
    assert np.median([high - low for _, low, high in found]) < 2 * 4.3 * 0.1  # t, for three seeds.


def test_swapping_the_policies_mirrors_the_interval():
    own = trials(0.1, by_pupil=0.05, by_fit=0.01)
    value, low, high = own.difference("ours", "rule")
    assert own.difference("rule", "ours") == pytest.approx((-value, -high, -low))
    assert high - value > value - low


@pytest.mark.parametrize(("gain", "variances"), [(0.1, (0.04, 0.04)), (0.03, (0.02, 0.05))])
def test_an_ab_test_of_that_size_finds_the_gain_four_times_in_five(gain, variances):
    rng, size = np.random.default_rng(0), (4000, pupils_per_arm(gain, variances))
    arms = rng.normal(gain, variances[0] ** 0.5, size), rng.normal(0, variances[1] ** 0.5, size)
    assert (stats.ttest_ind(*arms, axis=1).pvalue < 0.05).mean() == pytest.approx(0.8, abs=0.02)

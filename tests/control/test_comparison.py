import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lookahead.control.comparison import (
    curve_table,
    holm,
    interquartile_mean,
    run_table,
    summary_table,
    welch,
    welch_table,
)
from lookahead.control.record import POINTS, Run


def runs(finals, reached=None, model="tree", steps=20_000):
    return [
        Run("CartPole", model, seed, steps, [0.0] * (POINTS - 1) + [final], [1.0] * POINTS, at)
        for seed, (final, at) in enumerate(
            zip(finals, reached or [None] * len(finals), strict=True)
        )
    ]


def summary(*arguments, **named):
    return summary_table(run_table(runs(*arguments, **named))).row(0, named=True)


def test_a_summary_matches_a_hand_worked_case():
    row = summary([10.0, 20.0, 40.0, 200.0], reached=[100, 300, 500, None])
    assert (row["seeds"], row["median_return"], row["iqm_return"]) == (4, 30, 30)
    assert row["q5_return"] == pytest.approx(11.5)
    assert (row["median_steps_to_target"], row["failures"]) == (400, 1)


@pytest.mark.parametrize("reached", [[100, None], [100, None, None], [None, None], [None]])
def test_there_is_no_median_of_steps_once_half_the_runs_fail(reached):
    assert summary([0.0] * len(reached), reached)["median_steps_to_target"] is None


@pytest.mark.parametrize(
    ("seeds", "steps", "protocol"), [(30, 20_000, "full"), (29, 20_000, "short"), (30, 99, "short")]
)
def test_fewer_seeds_or_steps_than_the_thesis_are_called_short(seeds, steps, protocol):
    assert summary([0.0] * seeds, steps=steps)["protocol"] == protocol


def test_curves_hold_percentiles_over_seeds():
    last = curve_table(runs([0.0, 10.0, 20.0, 30.0, 40.0])).row(-1, named=True)
    assert [last[f"evaluation_q{percent}"] for percent in (5, 25, 50, 75)] == [2, 10, 20, 30]
    assert (last["step"], last["training_q50"]) == (20_000, 1)


def test_intervals_of_thirty_runs_mostly_cover_the_true_interquartile_mean():
    samples = np.random.default_rng(0).normal(size=(60, 30))
    intervals = np.array([interquartile_mean(sample)[1:] for sample in samples])
    assert np.mean((intervals[:, 0] < 0) & (intervals[:, 1] > 0)) > 0.85
    assert np.mean(np.diff(intervals)) == pytest.approx(2 * 1.96 * 1.09 / 30**0.5, rel=0.15)


def test_welch_matches_the_formula():
    # Variances 1 and 16 on three runs each: t = 4 / √(17/3), on 2 · 17² / 257 degrees of freedom.
    expected = 2 * stats.t.sf(4 / (17 / 3) ** 0.5, 2 * 17**2 / 257)
    assert welch(np.array([1.0, 2, 3]), np.array([2.0, 6, 10])) == pytest.approx(expected)


def test_a_few_constant_runs_prove_no_difference():
    assert welch(np.full(3, -6.0), np.full(3, -6.0)) == 1
    assert welch(np.full(3, -6.0), np.full(3, -8.0)) == pytest.approx(0.1)
    assert welch(np.full(30, -15.0), np.full(30, -500.0)) < 1e-10


def test_a_model_with_one_run_is_left_out_of_the_tests():
    table = run_table(runs([1.0, 2.0]) + runs([3.0, 5.0], model="gp") + runs([9.0], model="svr"))
    assert welch_table(table).select("model", "other").rows() == [("tree", "gp")]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(0, 0.2), max_size=8))
def test_holm_rejects_what_the_step_down_procedure_does(p):
    rejected = []
    for smallest in sorted(p):
        if smallest * (len(p) - len(rejected)) > 0.05:
            break
        rejected.append(smallest)
    assert sorted(np.array(p)[holm(np.array(p)) <= 0.05]) == rejected

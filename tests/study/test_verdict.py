"""The rule that turns estimates into a verdict, and the logs that get none."""

import numpy as np
import pytest

from lookahead.logs.target import choose_target
from lookahead.study.intervals import Estimate
from lookahead.study.obstacles import obstacle, too_rigid
from lookahead.study.verdict import Opinion, rule_on
from tests.pupil_cases import school_log
from tests.thesis_cases import make_log

UP, DOWN = Estimate(0.1, 0.05, 0.15), Estimate(-0.1, -0.15, -0.05)
BLIND, SLIGHT = Estimate(0, -0.001, 0.001), Estimate(0.012, 0.005, 0.02)
SMALL_LOSS = Estimate(-0.02, -0.03, -0.01)


def says(over_rule, over_clone=UP, over_one_step=BLIND, loss=0.5):
    return Opinion(loss, over_rule, over_clone, over_one_step)


def ruling(offline=None, follow_up=None, obstacle=None, **opinions):
    return rule_on(opinions, offline, follow_up, obstacle, margin=0.01)


@pytest.mark.parametrize(
    ("case", "outcome"),
    [
        ({"logistic": says(UP), "bkt": says(BLIND, loss=0.6)}, "better"),
        ({"logistic": says(UP), "offline": BLIND, "follow_up": Estimate(0.4, 0, 0.8)}, "better"),
        ({"logistic": says(SLIGHT)}, "no_detectable_difference"),
        ({"logistic": says(BLIND), "dkt": says(UP, loss=0.1)}, "no_detectable_difference"),
        ({"logistic": says(DOWN), "dkt": says(UP)}, "no_detectable_difference"),
        ({"logistic": says(DOWN), "dkt": says(BLIND)}, "worse"),
        ({"logistic": says(UP), "obstacle": "Too small."}, "not_enough_data"),
        ({}, "not_enough_data"),
    ],
)
def test_the_outcome(case, outcome):
    assert ruling(**case).outcome == outcome


@pytest.mark.parametrize(
    "veto",
    [
        {"dkt": says(DOWN)},
        {"bkt": says(DOWN, loss=0.6)},
        {"dkt": says(SMALL_LOSS, loss=0.4)},
        {"offline": SMALL_LOSS},
        {"dkt": says(UP, over_clone=DOWN)},
        {"offline": DOWN},
        {"follow_up": Estimate(0.1, 0, 0.2)},
    ],
)
def test_a_veto_also_takes_the_promise_out_of_the_interval(veto):
    found = ruling(logistic=says(UP, over_one_step=UP), **veto)
    assert (found.outcome, found.lookahead_helps) == ("no_detectable_difference", False)
    assert found.gain.low <= 0


def test_a_worse_predictors_small_loss_is_overruled_and_the_reason_says_so():
    blind = says(SMALL_LOSS, SMALL_LOSS, SMALL_LOSS, loss=0.6)
    found = ruling(logistic=says(UP, over_one_step=UP), bkt=blind)
    assert (found.outcome, found.gain, found.lookahead_helps) == ("better", UP, True)
    assert "sees a loss" in found.reason
    assert "sees a loss" not in ruling(logistic=says(UP)).reason


def test_lookahead_helps_only_if_it_clearly_beats_one_step():
    assert ruling(logistic=says(UP, over_one_step=UP)).lookahead_helps
    assert not ruling(logistic=says(UP, over_one_step=SLIGHT)).lookahead_helps
    assert not ruling(bkt=says(UP, over_one_step=UP), dkt=says(UP, UP, DOWN)).lookahead_helps


def test_a_small_log_is_told_what_it_lacks_and_a_larger_one_is_not():
    small, large = school_log(pupils=50), school_log(pupils=1000)
    assert "50 pupils (200 are needed)" in obstacle(small, choose_target(small.catalogue), 10**6)
    assert obstacle(large, choose_target(large.catalogue), 10**6) is None


def test_a_fixed_order_is_too_rigid_wherever_pupils_enter_it():
    rng = np.random.default_rng(0)
    in_order = (rng.integers(30, size=(100, 1)) + np.arange(20)) % 30
    assert "the one before it" in too_rigid(make_log([20] * 100, exercise=in_order.ravel()))
    skill_by_skill = np.hstack([rng.integers(7, 30, (100, 10)), rng.integers(7, size=(100, 10))])
    assert "the skill follows" in too_rigid(make_log([20] * 100, exercise=skill_by_skill.ravel()))
    assert too_rigid(make_log([20] * 100)) is None

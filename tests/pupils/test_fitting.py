"""What the fits share: ease, priors and bounds, early stopping, and who is fitted on."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from lookahead.logs.log import Part
from lookahead.pupils.ease import fit_ease, skill_mix
from lookahead.pupils.fits import halves, pupils_of_fit
from lookahead.pupils.fitting import EarlyStop, Parameter, climb, hold_out
from tests.pupil_cases import SEVERAL_SKILLS, WITHOUT_SKILL, awkward_log
from tests.thesis_cases import EXERCISES, make_log


def tagged(pupils):
    """Each pupil has one answer, whose gap is their number."""
    return make_log([1] * pupils, gap=range(pupils), part=np.arange(pupils) % 3)


def test_an_exercise_is_shared_equally_among_its_skills_or_has_the_spare_one():
    mix = skill_mix(awkward_log().catalogue).toarray()
    assert mix[SEVERAL_SKILLS] == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3, 0])
    assert mix[WITHOUT_SKILL].tolist() == [0, 0, 0, 0, 1]


def test_ease_is_recovered_where_answers_are_many_and_is_the_skills_where_they_are_few():
    rng, log = np.random.default_rng(0), make_log([40] * 500)
    truth = np.where(np.arange(EXERCISES) < 7, 1.5, -1) + rng.normal(0, 0.4, EXERCISES)
    exercise = np.where(log.exercise < 2, 2, log.exercise)
    correct = rng.random(len(log)) < expit(truth[exercise] + rng.normal(size=500)[log.pupil])
    exercise[0], correct[0] = 1, False  # Exercise 0 has no answer, and 1 has this one.
    mix = skill_mix(log.catalogue)
    fitted = fit_ease(replace(log, exercise=exercise, correct=np.uint8(correct)), mix)
    ease = fitted.overall + mix @ fitted.skill + fitted.own
    assert ease[2:] == pytest.approx(truth[2:], abs=0.3)
    assert ease[0] == pytest.approx(truth[2:7].mean(), abs=0.3)
    assert 0 < ease[0] - ease[1] < 0.3


@pytest.mark.parametrize(
    ("rules", "best"),
    [
        ({}, 2),
        ({"spread": 0.1}, 1),
        ({"spread": 0.1, "centre": 1}, 1.5),
        ({"lasso": 50}, 1.5),
        ({"lasso": 300}, 0),
        ({"high": 1}, 1),
    ],
)
def test_climbing_finds_the_closed_form_mean_of_a_hundred_twos(rules, best):
    def slopes(weights, pupils):
        return {"mean": len(pupils) * (2 - weights["mean"])}

    parameters = {"mean": Parameter(np.zeros(1), 0.05, **rules)}
    weights = climb(parameters, slopes, tagged(100), 10, np.random.default_rng(0))
    assert weights["mean"] == pytest.approx([best], abs=0.01)


def test_fitting_stops_after_two_epochs_without_gain_and_keeps_the_best():
    stop, weights, stops = EarlyStop(), {"epoch": np.zeros(1)}, []
    for loss in [0.7, 0.8, 0.6, 0.65, 0.61]:
        weights["epoch"] += 1
        stops.append(stop.should_stop(loss, weights))
    assert stops == [False, False, False, False, True]
    assert stop.best["epoch"] == 3


def test_a_fit_that_diverges_stops_and_says_so():
    with pytest.raises(FloatingPointError, match="diverged"):
        EarlyStop().should_stop(np.nan, {})


@pytest.mark.parametrize("pupils", [2, 50])
def test_those_who_say_when_to_stop_are_not_fitted_on(pupils):
    kept, held = hold_out(tagged(pupils), np.random.default_rng(0))
    assert sorted([*kept.gap, *held.gap]) == list(range(pupils))
    assert held.pupils == max(1, pupils // 10)


def test_judges_never_see_the_teaching_pupils_and_training_never_sees_the_test_pupils():
    train, teach, judge = (pupils_of_fit(tagged(120), g, 1000) for g in ("train", "teach", "judge"))
    assert Part.TEST not in train.part and train.pupils == 80
    assert set(teach.gap) == set(range(0, 120, 3)) == set(range(120)) - set(judge.gap)


def test_each_refit_has_its_own_half_and_is_scored_on_the_other():
    first, second = ([set(log.gap) for log in pair] for *pair, _ in halves(tagged(40), refits=2))
    assert first[0] != second[0]
    for fitted, left_out in (first, second):
        assert len(fitted) == 20 and left_out == set(range(40)) - fitted


def test_a_fit_of_a_large_log_takes_whole_pupils_up_to_its_limit():
    log = pupils_of_fit(make_log([10] * 50), "train", most_answers=95)
    assert log.lengths.tolist() == [10] * 10


@pytest.mark.parametrize("prior", [0.02, 0.1, 1])
def test_refits_spread_as_the_posterior_does_however_much_the_prior_decides(prior):
    """500 means, each seen once by each of 100 pupils with a noise of 1."""
    rng, log = np.random.default_rng(0), tagged(100)
    seen, parameter = rng.normal(size=(100, 500)), Parameter(np.zeros(500), 0.02, spread=prior)

    def fitted(own, parameter):
        def slopes(weights, pupils):
            return {"mean": (seen[own.gap[pupils].astype(int)] - weights["mean"]).sum(axis=0)}

        return climb({"mean": parameter}, slopes, own, 100, rng, batches=2)["mean"]

    half = next(halves(log, 1))[0]
    shifts = fitted(half, parameter.for_a_refit(rng)) - fitted(log, parameter)
    assert shifts.std() == pytest.approx((100 + prior**-2) ** -0.5, rel=0.1)

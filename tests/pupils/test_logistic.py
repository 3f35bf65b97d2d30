from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from lookahead.agents.rules import chance_rule
from lookahead.logs.log import Catalogue
from lookahead.logs.target import choose_target
from lookahead.pupils import logistic_fit
from lookahead.pupils import logistic_kernels as k
from lookahead.study.arena import open_arena
from tests.pupil_cases import awkward_fit, awkward_log, fit, log_likelihood, school_log
from tests.thesis_cases import EXERCISES, make_log

WEEK = 7 * 86_400


@pytest.mark.parametrize("exercise", range(6))
def test_evidence_has_mean_zero_so_that_no_policy_can_farm_it(exercise):
    model, log = awkward_fit("logistic"), awkward_log()
    states = model.replay(log, np.arange(0, len(log), 20)).states
    served, evidence = np.full(len(states), exercise), slice(model.size, 2 * model.size)
    chance = model.chances(states, served[:, None])
    wrong, right = (model.update(states, served, np.full(len(states), c)) for c in (0, 1))
    mean, kept = chance * right + (1 - chance) * wrong, 1 - model.arrays.shared[k.EVIDENCE_FADING]
    assert np.abs(right - wrong)[:, evidence].max() > 0.01
    assert_allclose(mean[:, evidence], kept * states[:, evidence], atol=1e-5)
    assert_allclose(mean[:, k.TALENT], states[:, k.TALENT], atol=1e-5)
    assert_allclose(right[:, : model.size], wrong[:, : model.size], atol=1e-6)


def test_it_finds_the_planted_prerequisite_and_no_other():
    log = school_log("prerequisite", pupils=2000, answers=80)
    needs = fit("logistic", log, epochs=15, linked=4).needs
    planted = tuple(map(log.catalogue.skills.index, ["Fractions", "Dividing"]))
    assert needs[planted] > 0.5
    others = np.delete(needs.ravel(), np.ravel_multi_index(planted, needs.shape))
    assert others.max() < needs[planted] / 2


def test_a_small_log_of_a_null_school_shows_no_best_difficulty():
    gains = []
    for seed in range(1001, 1007):
        log = school_log("null-effect", pupils=250, answers=80, seed=seed)
        model, target = fit("logistic", log, epochs=30, linked=4), choose_target(log.catalogue)
        arena = open_arena(log, target.exercises, 200, 20)
        rules = [chance_rule(model, target.exercises, aim) for aim in (0.2, 0.4, 0.6, 0.8)]
        gains.append(np.ptp([arena.play(rule, model)[0].mean() for rule in rules]))
    assert max(gains) < 0.03


def log_with_pauses(forgets):
    """Pupils grow with every answer. Now and then they stay away a week, and may lose it all."""
    rng, shape = np.random.default_rng(0), (300, 30)
    pause = rng.random(shape) < 0.12
    pause[:, 0], grown = False, np.zeros(shape)
    for step in range(1, shape[1]):
        grown[:, step] = (grown[:, step - 1] + 0.2) * ~(pause[:, step] & forgets)
    correct = rng.random(shape) < 1 / (1 + np.exp(1 - grown.clip(max=3)))
    exercise = rng.integers(7, size=shape)
    columns = {"correct": correct, "gap": WEEK * pause, "exercise": exercise}
    return make_log([shape[1]] * shape[0], **{name: c.ravel() for name, c in columns.items()})


@pytest.mark.parametrize(("forgets", "least", "most"), [(True, 0.25, 0.6), (False, -0.05, 0.05)])
def test_a_pause_costs_what_the_log_shows_it_to_cost(forgets, least, most):
    model = fit("logistic", log_with_pauses(forgets), epochs=10)
    practice = {"exercise": [0] * 16, "correct": [0, 0, 1, 0, 1, 0, 1, 1, 0] + [1] * 7}
    at_once, a_week_later = (
        model.replay(make_log([16], gap=[0] * 15 + [gap], **practice)).chances[-1]
        for gap in (0, WEEK)
    )
    assert least < at_once - a_week_later < most


def test_a_log_without_times_leaves_forgetting_at_zero():
    shared = awkward_fit("logistic").arrays.shared
    assert shared[k.LEARNT_FORGETTING] == shared[k.EVIDENCE_FORGETTING] == 0


@pytest.mark.parametrize("answer", [0, 1])
def test_guess_and_slip_stay_bounded_when_every_answer_is_the_same(answer):
    log = awkward_log([20] * 60)
    model = fit("logistic", replace(log, correct=np.full(len(log), answer, np.uint8)), epochs=15)
    guess, slip = model.arrays.shared[[k.GUESS, k.SLIP]]
    assert 0 < guess < 0.5 and 0 < slip < 0.5
    assert (model.arrays.sharpness > 0).all()
    assert_allclose(model.chances(model.start(1), np.arange(EXERCISES)), answer, atol=0.1)


def test_many_skills_and_few_pupils_do_not_let_it_learn_noise():
    rng, skills = np.random.default_rng(0), 100
    skills_of = np.arange(3000, dtype=np.int32)[:, None] % skills
    catalogue = Catalogue([*map(str, range(3000))], [*map(str, range(skills))], skills_of)
    runs = np.repeat(rng.integers(skills, size=4000), 5) + skills * rng.integers(30, size=20_000)
    seen, unseen = (
        replace(make_log([1000] * 20, seed, exercise=runs), catalogue=catalogue) for seed in (0, 1)
    )
    model = fit("logistic", seen, epochs=30, linked=64)
    assert -log_likelihood(model, unseen) / len(unseen) < np.log(2) + 0.005


def with_shared(model, values):
    shared = model.arrays.shared.copy()
    shared[list(values)] = list(values.values())
    return replace(model, arrays=model.arrays._replace(shared=shared))


def test_without_learning_it_is_a_kalman_filter_with_a_full_covariance():
    still = dict.fromkeys([k.FORM_STEP, k.EVIDENCE_FADING, k.TALENT_FADING], 0)
    model, rng = with_shared(deepcopy(awkward_fit("logistic")), still), np.random.default_rng(0)
    ease, sharpness, shared, by_skill, links = model.arrays
    by_skill[[k.RATE, k.DRIFT]] = links[:] = 0
    of_one_skill = np.flatnonzero(np.diff(model.skills.starts) == 1)
    log = make_log([60], exercise=rng.choice(of_one_skill, 60))

    mean, covariance = np.zeros(model.size), np.diag(by_skill[k.DOUBT]) + shared[k.TALENT_DOUBT]
    span, expected = 1 - shared[k.GUESS] - shared[k.SLIP], []
    for j, correct in zip(log.exercise, log.correct, strict=True):
        skill = model.skills.ids[model.skills.starts[j]]
        damping = (1 + k.CHANCE_BLUR * sharpness[j] ** 2 * covariance[skill, skill]) ** -0.5
        known = expit(damping * (sharpness[j] * mean[skill] + ease[j]))
        chance = shared[k.GUESS] + span * known
        with_answer = covariance[skill] * span * known * (1 - known) * damping * sharpness[j]
        gain = with_answer / (chance * (1 - chance))
        mean, covariance = (
            mean + gain * (correct - chance),
            covariance - np.outer(gain, with_answer),
        )
        expected.append(chance)
    assert_allclose(model.replay(log).chances, expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_any_parameters_within_their_bounds_keep_every_doubt_positive(seed):
    rng, log = np.random.default_rng(seed), awkward_log([400, 400])
    drawn = {place: rng.choice([row[0], *row[3:]]) for place, row in logistic_fit.SHARED.items()}
    model = with_shared(deepcopy(awkward_fit("logistic")), drawn)
    for row in logistic_fit.IN_LOGARITHMS:
        model.arrays.by_skill[row] = np.exp(rng.choice(logistic_fit.BY_SKILL[row][2:4], model.size))
    model.arrays.links[k.NEEDS] = rng.choice([0, 0.98], model.arrays.links.shape[1:])
    chances, states = model.replay(log, np.arange(len(log)))
    assert ((chances > 0) & (chances < 1)).all()
    assert (states[:, 3 * model.size : k.TALENT] <= 1).all()
    assert (states[:, k.TALENT_SETTLED] < 1).all()


def test_a_skill_with_two_prerequisites_waits_for_the_weaker():
    model = deepcopy(awkward_fit("logistic"))
    model.arrays.links[:] = 0
    model.arrays.links[k.NEEDS, 3, :2] = 0.98
    states = model.start(3)
    states[:, :2] = [[4, 4], [16, -8], [-8, 16]]
    assert model.skills.ids[model.skills.starts[3] : model.skills.starts[4]].tolist() == [3]
    both, *one = (
        model.update(states, np.full(3, 3), np.ones(3))[:, 3] - model.arrays.by_skill[k.DRIFT, 3]
    )
    assert_allclose(one, 0.02 * both, rtol=0.05)

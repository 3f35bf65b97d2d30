"""What every pupil model owes the rest of Lookahead."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

from lookahead.logs.log import Part
from lookahead.pupils import protocol
from lookahead.pupils.families import load_model
from lookahead.pupils.protocol import expected_gain, mean_chance
from tests.pupil_cases import (
    FAMILIES,
    SEVERAL_SKILLS,
    UNANSWERED,
    WITHOUT_SKILL,
    awkward_fit,
    awkward_log,
    fit,
    school_log,
)
from tests.thesis_cases import EXERCISES, TARGET

LOG = awkward_log()
ROWS = np.array([0, 1, 2, 51, 60, 120, 128, 229, 230, 500, len(LOG) - 1])
EVERY = np.arange(EXERCISES)
ROUNDING = 2e-5


@pytest.fixture(params=FAMILIES)
def family(request):
    return request.param


@pytest.fixture
def model(family):
    return awkward_fit(family)


@pytest.fixture
def states(model):
    return model.replay(LOG, ROWS).states


@pytest.mark.parametrize("row", [1, 50, 51, 300])
def test_a_chance_never_depends_on_its_own_or_later_answers(model, row):
    later = np.arange(len(LOG)) >= row
    exercise = np.where(np.arange(len(LOG)) > row, LOG.exercise[::-1], LOG.exercise)
    other = replace(LOG, correct=LOG.correct ^ later, exercise=exercise)
    ours, theirs = model.replay(LOG).chances, model.replay(other).chances
    assert_array_equal(ours[: row + 1], theirs[: row + 1])


def test_a_chance_depends_on_the_pupils_earlier_answers_and_on_no_other_pupils(model):
    theirs = LOG.pupil == 1
    changed = model.replay(replace(LOG, correct=LOG.correct ^ theirs)).chances
    chances = model.replay(LOG).chances
    assert_array_equal(chances[~theirs], changed[~theirs])
    assert np.abs(chances - changed)[theirs].max() > 100 * ROUNDING


def test_replay_equals_updating_one_answer_at_a_time(model):
    chances, states = [], []
    for row in range(len(LOG)):
        if LOG.position[row] == 0:
            state = model.start(1)
        states.append(state[0])
        chances.append(model.chances(state, LOG.exercise[[row]]).item())
        state = model.update(state, LOG.exercise[[row]], LOG.correct[[row]])
    for rows in (ROWS, np.arange(len(LOG))):
        replay = model.replay(LOG, rows)
        assert_allclose(replay.chances, chances, atol=ROUNDING)
        assert_allclose(replay.states, np.array(states)[rows], atol=ROUNDING, rtol=1e-4)


def test_a_batch_equals_its_pupils_one_by_one(model, states):
    exercise, correct = np.arange(len(states)), np.arange(len(states)) % 2
    chances, after = model.chances(states, EVERY), model.update(states, exercise, correct)
    for pupil in ([p] for p in range(len(states))):
        assert_allclose(model.chances(states[pupil], EVERY), chances[pupil], atol=ROUNDING)
        alone = model.update(states[pupil], exercise[pupil], correct[pupil])
        assert_allclose(alone, after[pupil], atol=ROUNDING)


@pytest.mark.parametrize("each", [1, 4, len(ROWS)])
def test_exercises_may_be_listed_for_all_or_for_each_pupil(model, states, each):
    own = np.random.default_rng(0).integers(EXERCISES, size=(len(states), each))
    expected = np.take_along_axis(model.chances(states, EVERY), own, axis=1)
    assert_allclose(model.chances(states, own), expected, atol=ROUNDING)


def test_no_method_changes_its_arguments_or_the_model(model, states):
    arguments = [states, np.arange(len(states)), np.ones(len(states), np.uint8), ROWS.copy()]
    log, before, first = deepcopy(LOG), deepcopy(arguments), model.start(1).copy()
    model.start(1)[:] = 9
    model.chances(*arguments[:2])[:] = 9
    model.update(*arguments[:3])[:] = 9
    model.replay(log, arguments[3]).states[:] = 9
    np.testing.assert_equal([arguments, log.columns], [before, LOG.columns])
    assert_array_equal(model.start(1), first)
    assert_array_equal(model.replay(LOG, ROWS).states, states)


@pytest.mark.parametrize("exercise", [SEVERAL_SKILLS, WITHOUT_SKILL, UNANSWERED])
@pytest.mark.parametrize("correct", [False, True])
def test_a_long_run_on_any_kind_of_exercise_keeps_chances_proper(model, exercise, correct):
    state = model.start(1)
    for _ in range(200):
        state = model.update(state, np.array([exercise]), np.array([correct]))
    chances = model.chances(state, EVERY)
    assert state.dtype == chances.dtype == np.float32
    assert ((chances > 0) & (chances < 1)).all()


def test_pupils_with_one_answer_each_can_be_fitted_and_replayed(family):
    log = awkward_log([1] * 12)
    model = fit(family, log)
    expected = model.chances(model.start(1), log.exercise)[0]
    assert_allclose(model.replay(log).chances, expected, atol=ROUNDING)


def test_a_loaded_model_gives_the_same_chances(model, states, tmp_path):
    model.save(tmp_path)
    loaded = load_model(tmp_path)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert_array_equal(loaded.replay(LOG).chances, model.replay(LOG).chances)
    assert_array_equal(loaded.chances(states, EVERY), model.chances(states, EVERY))


def test_a_fit_depends_on_its_seed_and_on_nothing_else_that_ran(family, model):
    other = fit(family, LOG, seed=1).replay(LOG).chances
    assert_array_equal(fit(family, LOG).replay(LOG).chances, model.replay(LOG).chances)
    assert (other != model.replay(LOG).chances).any()


def test_a_fit_predicts_new_pupils_better_than_each_exercises_share_correct(family):
    log = school_log()
    train, test = log.of_parts(Part.TEACH, Part.JUDGE), log.of_parts(Part.TEST)
    chances = fit(family, train, epochs=6).replay(test).chances
    size = len(log.catalogue.exercises)
    right, seen = (np.bincount(train.exercise, w, size) for w in (train.correct, None))
    share = ((right + 2) / (seen + 3))[test.exercise]
    assert roc_auc_score(test.correct, chances) > roc_auc_score(test.correct, share) + 0.01
    assert chances.mean() == pytest.approx(test.correct.mean(), abs=0.03)


def test_gains_and_mean_chances_follow_their_definitions_in_any_blocks(model, states, monkeypatch):
    monkeypatch.setattr(protocol, "CELLS_AT_ONCE", 20)
    served, now = np.full(len(states), 3), model.chances(states, TARGET).mean(axis=1)
    chance, expected = model.chances(states, served[:1])[:, 0], -now
    for answer, weight in enumerate([1 - chance, chance]):
        after = model.update(states, served, np.full(len(states), answer))
        expected = expected + weight * model.chances(after, TARGET).mean(axis=1)
    assert_allclose(mean_chance(model, states, TARGET), now, atol=1e-6)
    assert_allclose(expected_gain(model, states, served, TARGET), expected, atol=1e-6)

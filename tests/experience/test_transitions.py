from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lookahead.experience import rewards
from lookahead.experience.transitions import Transitions, teaching_sample
from lookahead.logs.log import Part
from lookahead.pupils.protocol import mean_chance
from tests.thesis_cases import TARGET, make_dataset, make_kt, make_log, plain_chance, plain_replay


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=6), st.integers(1, 9))
def test_transitions_and_dasp_equal_a_loop_over_each_pupils_rows(lengths, width):
    kt, log = make_kt(width), make_log(lengths)
    dataset = make_dataset(kt, log, horizon=5)
    before, dasp, after = zip(*plain_replay(kt, log), strict=True)
    transitions = dataset.transitions
    states = transitions.states * transitions.scaler.spread + transitions.scaler.mean
    np.testing.assert_allclose(states[transitions.before], before, atol=1e-5)
    np.testing.assert_allclose(states[transitions.before + 1], after, atol=1e-5)
    np.testing.assert_allclose(dataset.rewards, dasp, atol=1e-6)


def test_asp_is_the_mean_chance_also_over_several_tiles():
    kt, target = make_kt(exercises=1300), np.arange(50, 1300)
    states = np.random.default_rng(0).random((1100, 4), dtype=np.float32)
    expected = mean_chance(kt, states, target)
    np.testing.assert_allclose(rewards.asp(kt, states, target), expected, atol=1e-6)


def test_every_hth_answer_is_terminal_and_the_end_of_a_log_is_not():
    dataset = make_dataset(make_kt(), make_log([7, 1, 3]), horizon=3)
    assert np.flatnonzero(dataset.steps_left == 1).tolist() == [2, 5, 10]
    assert (replace(dataset, horizon=1).steps_left == 1).all()


def test_states_and_rewards_are_standard_scores():
    dataset = make_dataset(make_kt(), make_log([40] * 10), horizon=3)
    for scores in (dataset.transitions.states, dataset.reward_scaler(dataset.rewards)):
        np.testing.assert_allclose(scores.mean(axis=0), 0, atol=1e-4)
        np.testing.assert_allclose(scores.std(axis=0), 1, atol=0.02)


def test_saved_transitions_hold_each_state_once_and_are_mapped_not_read(tmp_path):
    transitions = make_dataset(make_kt(), make_log([5, 1, 4]), horizon=3).transitions
    transitions.save(tmp_path)
    loaded = Transitions.load(tmp_path)
    assert isinstance(loaded.states, np.memmap)
    assert len(loaded.states) == 10 + 3
    np.testing.assert_equal(vars(loaded), vars(transitions))


def test_agents_learn_from_a_bounded_sample_of_teaching_pupils_alone():
    sample = teaching_sample(make_log([10] * 30, part=[*Part] * 10), most_answers=45)
    assert sample.part.tolist() == [Part.TEACH] * 5


def test_a_gain_weighs_both_answers_by_their_chances(monkeypatch):
    monkeypatch.setattr(rewards, "ROWS_AT_ONCE", 4)
    kt, log = make_kt(), make_log([9, 1, 2, 6])
    gains = rewards.gains(kt, log, TARGET)
    for row, (state, _, _) in enumerate(plain_replay(kt, log)):
        exercise = log.exercise[row]
        chance, move = plain_chance(kt, state, exercise), kt.step * kt.embedding[exercise]
        ends = state + (1 - chance) * move, np.maximum(state - chance * move, 0), state
        right, wrong, before = (plain_chance(kt, end, TARGET).mean() for end in ends)
        assert gains[row] == pytest.approx(chance * right + (1 - chance) * wrong - before, abs=1e-6)

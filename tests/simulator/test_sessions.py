from dataclasses import dataclass

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lookahead.agents.protocol import NO_EXERCISE, Mask
from lookahead.agents.rules import NearestChance
from lookahead.simulator import sessions
from lookahead.simulator.sessions import run_sessions
from tests.thesis_cases import EXERCISES, make_kt, plain_chance

SEEN, JUDGE = make_kt(seed=1), make_kt(width=3, seed=2)
RULE = NearestChance(SEEN, 0.8)


def simulate(agent, exercises, luck, lengths=None):
    pupils = len(luck)
    return run_sessions(
        agent, SEEN.start(pupils), JUDGE, JUDGE.start(pupils), np.array(exercises), luck, lengths
    )


def plain_session(exercises, luck):
    seen, truth, free, answers = SEEN.start(1), JUDGE.start(1), list(exercises), []
    for draw in luck[: len(free)]:
        exercise = min(free, key=lambda j: abs(plain_chance(SEEN, seen[0], j) - 0.8))
        free.remove(exercise)
        answers.append((exercise, int(draw < plain_chance(JUDGE, truth[0], exercise))))
        answer = np.array(answers[-1])[:, None]
        seen, truth = SEEN.update(seen, *answer), JUDGE.update(truth, *answer)
    return answers, seen[0], truth[0]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sets(st.integers(0, EXERCISES - 1), min_size=1, max_size=12).map(sorted),
    st.lists(st.integers(0, 8), min_size=1, max_size=5),
)
def test_lock_step_equals_each_pupil_alone_until_time_or_exercises_run_out(exercises, lengths):
    luck = np.random.default_rng(0).random((len(lengths), 8))
    ours = simulate(RULE, exercises, luck, np.array(lengths))
    for pupil, length in enumerate(lengths):
        answers, seen, truth = plain_session(exercises, luck[pupil, :length])
        padded = answers + [(NO_EXERCISE, 0)] * (8 - len(answers))
        assert list(zip(ours.exercise[pupil], ours.correct[pupil], strict=True)) == padded
        assert_allclose(ours.agent_states[pupil], seen, atol=1e-6)
        assert_allclose(ours.judge_states[pupil], truth, atol=1e-6)


def test_an_agent_is_told_each_pupils_steps_left():
    @dataclass
    class ServesItsStepsLeft:
        model = SEEN

        def choose(self, states, mask, steps_left, top=1):
            return steps_left[:, None]

    served = simulate(ServesItsStepsLeft(), range(9), np.zeros((2, 3)), np.array([2, 3])).exercise
    assert served.tolist() == [[2, 1, NO_EXERCISE], [3, 2, 1]]


def test_the_size_of_blocks_changes_nothing(monkeypatch):
    luck = np.random.default_rng(0).random((7, 6))
    whole = simulate(RULE, range(10), luck)
    monkeypatch.setattr(sessions, "CELLS_AT_ONCE", 25)
    assert_array_equal(simulate(RULE, range(10), luck).exercise, whole.exercise)


def test_the_starts_are_left_as_they_were_for_the_next_policy():
    seen, truth = SEEN.start(2), JUDGE.start(2)
    run_sessions(RULE, seen, JUDGE, truth, np.arange(5), np.zeros((2, 3)))
    np.testing.assert_equal([seen, truth], [SEEN.start(2), JUDGE.start(2)])


def test_a_mask_ranks_free_exercises_only_and_ignores_what_it_does_not_list():
    mask = Mask(np.array([2, 5, 9]), np.array([[9, NO_EXERCISE], [3, 11], [2, 5]]))
    best = mask.best(np.tile([1.0, 2, 3], (3, 1)), top=4)
    assert best.tolist() == [[5, 2, -1, -1], [9, 5, 2, -1], [9, -1, -1, -1]]

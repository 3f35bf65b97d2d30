import numpy as np

from lookahead.simulator import starts
from lookahead.simulator.starts import start_rows, states_before
from tests.thesis_cases import TARGET, make_kt, make_log, plain_replay


def test_starts_are_adaptive_answers_on_the_target_after_the_warm_up():
    log = make_log([6], exercise=[0, 0, 0, 20, 0, 0], adaptive=[1, 1, 1, 1, 0, 1])
    rows, notices = start_rows(log, TARGET, warm_up=2)
    assert (rows.tolist(), notices) == ([2, 5], [])


def test_the_default_warm_up_keeps_the_later_half_and_is_at_most_the_thesiss():
    assert start_rows(make_log([10], exercise=[0] * 10), TARGET, None)[0][0] == 5
    assert start_rows(make_log([1000], exercise=[0] * 1000), TARGET, None)[0][0] == 400


def test_a_warm_up_that_leaves_too_few_starts_is_lowered_with_a_notice():
    log = make_log([30] * 20, exercise=[0] * 600)
    rows, notices = start_rows(log, TARGET, warm_up=400)
    assert (len(rows), log.position[rows].min()) == (100, 25)
    assert "400 answers, so it was lowered to 25" in notices[0]


def test_logs_with_no_adaptive_work_on_the_target_still_give_starts_and_say_how():
    rows, notices = start_rows(make_log([2], exercise=[20, 0], adaptive=[1, 0]), TARGET, None)
    assert rows.tolist() == [1] and "lessons" in notices[0]
    rows, notices = start_rows(make_log([1, 1], exercise=[20, 21]), TARGET, None)
    assert rows.tolist() == [0, 1] and "anywhere" in notices[0]


def test_the_pool_is_bounded_in_pupils_and_in_starts(monkeypatch):
    monkeypatch.setattr(starts, "MOST_PUPILS", 3)
    monkeypatch.setattr(starts, "MOST_STARTS", 25)
    log = make_log([10] * 20, exercise=[0] * 200)
    rows, _ = start_rows(log, TARGET, warm_up=0)
    assert (len(rows), len(set(log.pupil[rows]))) == (25, 3)


def test_a_start_is_the_state_just_before_its_answer():
    kt, log, rows = make_kt(), make_log([5, 3, 1, 6]), np.array([0, 4, 8, 11])
    expected = np.array([state for state, _, _ in plain_replay(kt, log)])[rows]
    np.testing.assert_allclose(states_before(kt, log, rows), expected, atol=1e-6)

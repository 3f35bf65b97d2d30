from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest

from lookahead.simulator.starts import Starts
from lookahead.study.thesis_growth import logged_growth, sample_sessions, simulated_growth
from lookahead.study.thesis_settings import Task2Settings
from lookahead.study.thesis_tables import growth_by_length, table_4
from tests.thesis_cases import TARGET, make_kt, make_log, plain_replay

KT = make_kt()


@dataclass
class InOrder:
    model: object

    def choose(self, states, mask, steps_left, top=1):
        return mask.best(np.tile(-1.0 * mask.exercises, (len(states), 1)), top)


def test_a_session_ends_with_the_skill_the_mode_the_logged_session_or_the_pupil():
    log = make_log(
        [9, 2],
        exercise=[0, 1, 20, 2, 3, 4, 5, 6, 0, 1, 2],
        adaptive=[1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1],
        opens_session=[1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0],
    )
    sessions = sample_sessions(log, TARGET, Task2Settings())
    assert sessions.first.tolist() == [0, 3, 5, 8, 9]
    assert sessions.lengths.tolist() == [2, 1, 3, 1, 2]


def test_long_sessions_are_oversampled_and_those_past_the_limit_left_out():
    lengths = [1, 5, 6] * 200
    log = make_log(lengths, exercise=[0] * sum(lengths))
    sessions = sample_sessions(log, TARGET, Task2Settings(sessions=100, longest=5))
    assert (len(set(sessions.first)), set(sessions.lengths)) == (100, {1, 5})
    assert (sessions.lengths == 5).mean() > 0.7


def test_sessions_are_cut_with_a_notice_when_all_are_too_long():
    sessions = sample_sessions(make_log([50, 60], exercise=[0] * 110), TARGET, Task2Settings())
    assert sessions.lengths.tolist() == [40, 40] and "cuts" in sessions.notices[0]


def test_logged_growth_is_a_sessions_mean_dasp():
    log = make_log([5, 1], exercise=[20, 0, 1, 2, 20, 3])
    sessions = sample_sessions(log, TARGET, Task2Settings())
    growth = logged_growth(KT, log, sessions, Starts.before(log, sessions.first, KT, KT), TARGET)
    dasp = [reward for _, reward, _ in plain_replay(KT, log)]
    np.testing.assert_allclose(growth, [np.mean(dasp[1:4]), dasp[5]], atol=1e-6)


def test_simulated_growth_is_per_answer_given_also_when_the_skill_runs_out():
    always_right = replace(KT, bias=KT.bias + 50)
    starts, lengths = Starts(KT.start(2), KT.start(2)), np.array([3, 12])
    growth = simulated_growth(InOrder(KT), KT, always_right, starts, lengths, TARGET, seed=0)
    served = make_log([7], exercise=TARGET, correct=[1] * 7)
    dasp = [reward for _, reward, _ in plain_replay(KT, served)]
    np.testing.assert_allclose(growth, [np.mean(dasp[:3]), np.mean(dasp)], atol=1e-6)


def test_table_4_weighs_every_length_alike():
    lengths, dasp = [1, 1, 1, 2, 2, 2, 3], [1.0, 2, 3, 1, 4, 7, 12]
    growth = pl.DataFrame({"model": "bp", "seed": 0, "length": lengths, "dasp": dasp})
    bp, missing = table_4(growth_by_length(growth), ["bp", "rl10"]).rows()
    assert bp == pytest.approx(("bp", (2 + 4 + 12) / 3, (1 + 3) / 2, 7))
    assert missing == ("rl10", None, None, None)

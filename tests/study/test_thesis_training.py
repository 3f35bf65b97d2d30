from dataclasses import replace

import numpy as np
import pytest
import torch

from lookahead.agents.td3bc import TD3BC
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.experience.rewards import asp
from lookahead.simulator.starts import start_pool
from lookahead.study.thesis_runs import Evaluation, Run, winners
from lookahead.study.thesis_settings import Task1Settings
from lookahead.study.thesis_training import Simulator, as_agent, evaluate, train
from tests.thesis_cases import EXERCISES, TARGET, make_dataset, make_kt, make_log

KT, LOG = make_kt(), make_log([20] * 5)
TASK = Task1Settings(steps=50, evaluate_every=20, episodes=3)


@pytest.fixture
def simulator():
    starts = start_pool(LOG, TARGET, None, KT, KT)
    return Simulator(KT, KT, starts, lambda states, _: asp(KT, states, TARGET))


def new_learner(rate=3e-3, horizon=4):
    settings = TD3BCSettings(hidden=8, batch=16, policy_delay=3)
    return TD3BC(make_dataset(KT, LOG, horizon), settings, rate, 1.7, 11, torch.device("cpu"))


def files_from(folder, simulator, learner):
    out, checkpoints = folder / "out", folder / "checkpoints"
    for place in (out, checkpoints):
        place.mkdir(parents=True, exist_ok=True)
    train(out, checkpoints, "rl4", learner, simulator, TASK)
    return {file.name: file.read_bytes() for file in out.iterdir()}


def test_a_killed_run_resumes_from_its_checkpoint_and_writes_the_same_bytes(tmp_path, simulator):
    whole = files_from(tmp_path / "whole", simulator, new_learner())
    assert [point.step for point in Run.load(tmp_path / "whole/out").curve] == [20, 40, 50]
    killed, resumed, evaluated_at = new_learner(), new_learner(), set()

    def die_at_step_40(*states):
        if killed.step == 40:
            raise KeyboardInterrupt
        return simulator.level(*states)

    def note_step(*states):
        evaluated_at.add(resumed.step)
        return simulator.level(*states)

    with pytest.raises(KeyboardInterrupt):
        files_from(tmp_path, replace(simulator, level=die_at_step_40), killed)
    assert files_from(tmp_path, replace(simulator, level=note_step), resumed) == whole
    assert evaluated_at == {40, 50}


@pytest.mark.parametrize("rate", [30, 1e20], ids=["huge loss", "not a number"])
def test_a_diverging_run_stops_says_when_and_saves_no_agent(tmp_path, simulator, rate):
    assert list(files_from(tmp_path, simulator, new_learner(rate))) == ["run.json"]
    assert Run.load(tmp_path / "out").diverged_at == 20


@pytest.mark.parametrize(("horizon", "answers"), [(1, 1), (4, 4), (50, EXERCISES)])
def test_arae_sums_each_reward_as_a_standard_score(simulator, horizon, answers):
    learner, levels = new_learner(horizon=horizon), iter([0.7, 0.5])
    rising = replace(simulator, level=lambda *_: next(levels))
    agent, rewards = as_agent(learner, KT, 0.1), learner.dataset.rewards
    arae = evaluate(agent, learner.dataset, rising, 3, np.random.default_rng(0))
    assert arae == pytest.approx((0.2 - answers * rewards.mean()) / rewards.std(), rel=1e-4)


def record(alpha, seed, scores, diverged_at=None, name="rl10"):
    curve = [Evaluation(step, score, 1.0) for step, score in enumerate(scores)]
    return Run(name, 10, 3e-3, alpha, seed, curve, diverged_at)


def test_the_winner_is_best_at_the_last_evaluation_on_average_over_seeds():
    steady = [record(1.7, 11, [0, 2]), record(1.7, 12, [0, 2])]
    erratic = [record(2.5, 11, [9, 3]), record(2.5, 12, [9, 0])]
    other_horizon = [record(2.5, 11, [0, -5], name="rl20")]
    assert winners(erratic + steady + other_horizon) == steady + other_horizon


def test_a_diverged_run_never_wins_and_counts_against_its_grid_point():
    sound = [record(1.7, 11, [1]), record(1.7, 12, [1])]
    survivor, lost = record(2.5, 11, [9]), record(2.5, 12, [99], diverged_at=5)
    assert winners([survivor, lost, *sound]) == sound
    assert winners([survivor, lost]) == [survivor]
    assert winners([lost]) == []

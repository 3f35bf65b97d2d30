import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from lookahead.agents.neighbours import nearest
from lookahead.agents.protocol import NO_EXERCISE, Mask
from lookahead.agents.td3bc import TD3BC, act, values
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.agents.wolpertinger import Wolpertinger
from lookahead.experience.horizons import clock
from lookahead.simulator.sessions import run_sessions
from lookahead.study.thesis_training import as_agent
from tests.thesis_cases import EXERCISES, TARGET, make_dataset, make_kt, make_log

KT = make_kt()
STATES = np.random.default_rng(0).random((12, 4), dtype=np.float32)
STEPS_LEFT = np.arange(12) % 5 + 1
EVERYTHING = Mask(np.arange(EXERCISES), np.zeros((12, 0), int))


@pytest.fixture(scope="module", params=[False, True], ids=["thesis", "mended"])
def learner(request):
    dataset = make_dataset(KT, make_log([20] * 10), horizon=5, counts_down=request.param)
    learner = TD3BC(dataset, TD3BCSettings(hidden=16, batch=32), 3e-3, 1.7, 0, torch.device("cpu"))
    learner.train(100)
    return learner


@torch.no_grad()
def plain_choice(learner, pupil, free, k, top):
    """Algorithm 3 for one pupil, on the learner's own networks and without faiss."""
    state = torch.tensor(learner.dataset.transitions.scaler(STATES[[pupil]]))
    if learner.dataset.counts_down:
        state = torch.cat([state, torch.tensor([[clock(int(STEPS_LEFT[pupil]), 5)]])], dim=1)
    distances = np.linalg.norm(KT.embedding[free] - act(learner.actor, state).numpy(), axis=1)
    near = free[np.argsort(distances)[:k]]
    q = values(learner.critics, state.expand(len(near), -1), torch.tensor(KT.embedding[near]))[0]
    return [*near[np.argsort(-q.numpy())], *[NO_EXERCISE] * top][:top]


def test_wolpertinger_with_every_neighbour_is_exhaustive_search(learner):
    chosen = as_agent(learner, KT, share=1).choose(STATES, EVERYTHING, STEPS_LEFT, top=3)
    everything = EVERYTHING.exercises
    assert chosen.tolist() == [plain_choice(learner, p, everything, 30, 3) for p in range(12)]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, EXERCISES), st.integers(1, 10), st.integers(0, 25), st.integers(1, 4))
def test_a_batched_choice_is_each_pupils_best_among_the_k_nearest_free_exercises(
    learner, listed, k, served, top
):
    rng, k = np.random.default_rng([listed, k, served]), min(k, listed)
    exercises = np.sort(rng.choice(EXERCISES, listed, replace=False))
    mask = Mask(exercises, rng.integers(NO_EXERCISE, EXERCISES, (12, served)))
    agent = as_agent(learner, KT, share=k / listed)
    agent.choose(STATES, EVERYTHING, STEPS_LEFT)  # What it keeps from this call must not linger.
    for pupil, chosen in enumerate(agent.choose(STATES, mask, STEPS_LEFT, top).tolist()):
        free = np.setdiff1d(exercises, mask.served[pupil])
        assert chosen == plain_choice(learner, pupil, free, max(k, top), top)
        alone = STATES[[pupil]], Mask(exercises, mask.served[[pupil]]), STEPS_LEFT[[pupil]]
        assert agent.choose(*alone, top).tolist() == [chosen]


def test_a_session_serves_each_exercise_once_and_ends_when_the_skill_runs_out(learner):
    agent = as_agent(learner, KT, share=0.2)
    served = run_sessions(agent, STATES, KT, STATES, TARGET, np.full((12, 10), 0.5)).exercise
    assert (np.sort(served[:, :7]) == TARGET).all()
    assert (served[:, 7:] == NO_EXERCISE).all()


def test_a_loaded_agent_chooses_as_the_trained_one_did(learner, tmp_path):
    agent = as_agent(learner, KT, share=0.3)
    agent.save(tmp_path / "agent")
    question = STATES, EVERYTHING, STEPS_LEFT, 5
    loaded = Wolpertinger.load(tmp_path / "agent", KT)
    np.testing.assert_array_equal(loaded.choose(*question), agent.choose(*question))


def test_an_agent_full_of_nan_is_not_saved(learner, tmp_path):
    agent = as_agent(learner, KT, share=0.3)
    with pytest.raises(FloatingPointError, match="diverged"):
        replace(agent, actor=[np.nan * layer for layer in agent.actor]).save(tmp_path / "agent")


def test_asking_for_more_neighbours_than_exist_gives_each_once():
    points = np.array([[0], [3], [1]], dtype=np.float32)
    assert nearest(points, points[:1], k=5).tolist() == [[0, 2, 1]]


def test_an_interrupted_search_does_not_answer_the_next(monkeypatch):
    def interrupt(pipe):
        raise KeyboardInterrupt

    points = np.eye(3, dtype=np.float32)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("lookahead.agents.neighbours._receive", interrupt)
        nearest(points, points[:1], k=1)
    assert nearest(points, points[2:], k=1).tolist() == [[2]]


def test_faiss_and_torch_never_share_a_process():
    program = """
import sys, numpy, torch
import lookahead.stages.thesis_train
from lookahead.agents.neighbours import nearest
points = numpy.eye(3, dtype="float32")
print(nearest(points, points, 1).ravel(), "faiss" in sys.modules)
"""
    searcher = "import sys, lookahead.agents.neighbours, faiss; print('torch' in sys.modules)"
    outputs = [subprocess.check_output([sys.executable, "-c", p]) for p in (program, searcher)]
    assert [output.strip() for output in outputs] == [b"[0 1 2] False", b"False"]

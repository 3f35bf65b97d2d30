from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import mse_loss

from lookahead.agents import td3bc
from lookahead.agents.td3bc import TD3BC, Sampler, act, values
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.experience.horizons import Dataset, clock
from lookahead.experience.scaler import Scaler
from lookahead.experience.transitions import Transitions
from tests.thesis_cases import make_dataset, make_kt, make_log

CPU = torch.device("cpu")
SMALL = TD3BCSettings(hidden=16, batch=32, policy_delay=3, tau=0.2, noise=0.5, noise_clip=0.6)
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def as_module(network, copy=0):
    module = nn.Sequential()
    for weight, bias in zip(network[::2], network[1::2], strict=True):
        linear = nn.Linear(*weight[copy].shape)
        linear.load_state_dict({"weight": weight[copy].T, "bias": bias[copy, 0]})
        module.extend([linear, nn.ReLU()])
    return module


class PlainTD3BC:
    """The thesis's Algorithm 2, one batch at a time, on torch's own layers and optimiser."""

    def __init__(self, start, embedding, rate, alpha):
        self.actor, self.alpha = as_module(start.actor), alpha
        self.critics = nn.ModuleList(as_module(start.critics, copy)[:-1] for copy in (0, 1))
        self.networks = nn.ModuleList([self.actor, self.critics])
        self.targets = deepcopy(self.networks)
        self.adams = [torch.optim.Adam(network.parameters(), rate) for network in self.networks]
        self.bounds = torch.tensor(embedding.min(axis=0)), torch.tensor(embedding.max(axis=0))

    def step(self, number, state, action, reward, next_state, terminal, noise):
        with torch.no_grad():
            noise = (SMALL.noise * noise).clamp(-SMALL.noise_clip, SMALL.noise_clip)
            next_action = (self.targets[0](next_state) + noise).clamp(*self.bounds)
            ahead = torch.min(
                *(q(torch.cat([next_state, next_action], 1)) for q in self.targets[1])
            )
            y = reward[:, None] + SMALL.discount * (1 - terminal.float()[:, None]) * ahead
        self.descend(1, sum(mse_loss(q(torch.cat([state, action], 1)), y) for q in self.critics))
        if number % SMALL.policy_delay == 0:
            proto = self.actor(state)
            q = self.critics[0](torch.cat([state, proto], 1))
            self.descend(
                0, -self.alpha / q.abs().mean().item() * q.mean() + mse_loss(proto, action)
            )
            for old, new in zip(self.targets.parameters(), self.networks.parameters(), strict=True):
                old.data = (1 - SMALL.tau) * old.data + SMALL.tau * new.data

    def descend(self, network, loss):
        self.networks.zero_grad()
        loss.backward()
        self.adams[network].step()


def steps_between(states, exercise, rewards, embedding, horizon, counts_down=False):
    """A dataset of unconnected steps. states: (steps, 2, width), before and after."""
    flat, steps = states.reshape(-1, states.shape[-1]).astype(np.float32), np.arange(len(states))
    transitions = Transitions(flat, Scaler(0, 1), 2 * steps, exercise, position=steps)
    return Dataset(transitions, rewards, embedding.astype(np.float32), horizon, counts_down)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
@pytest.mark.parametrize("scale", [1, 20])
@pytest.mark.parametrize("onednn_from", [0, td3bc.ONEDNN_FROM])
def test_updates_equal_a_plain_implementation_whatever_the_embeddings_range(
    device, scale, onednn_from, monkeypatch
):
    monkeypatch.setattr(td3bc, "ONEDNN_FROM", onednn_from)
    dataset = make_dataset(make_kt(), make_log([9, 1, 14]), horizon=4)
    dataset = replace(dataset, embedding=scale * dataset.embedding)
    learner = TD3BC(dataset, SMALL, 3e-3, 1.7, 0, torch.device(device))
    plain = PlainTD3BC(learner, dataset.embedding, 3e-3, 1.7)
    for period in range(3):
        drawn = learner.sampler.draw(3 * SMALL.batch, seed=period)
        learner.learn(drawn)
        for i in range(3):
            plain.step(i + 1, *(column.cpu().chunk(3)[i] for column in drawn))
    pairs = [(as_module(learner.actor), plain.actor)]
    pairs += [(as_module(learner.target_actor), plain.targets[0])]
    for copy in (0, 1):
        pairs += [(as_module(learner.critics, copy), plain.critics[copy])]
        pairs += [(as_module(learner.target_critics, copy), plain.targets[1][copy])]
    for ours, theirs in pairs:
        torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-5, rtol=1e-4)


def test_td3bc_learns_a_control_problem_from_a_log_of_random_actions():
    """The reward is −(a − best)², where the best action is 0.5 + 0.3 s."""
    rng, actions = np.random.default_rng(0), np.linspace(0, 1, 21)[:, None]
    states, exercise = rng.uniform(-1, 1, (2000, 2, 1)), rng.integers(21, size=2000)
    rewards = -((actions[exercise] - (0.5 + 0.3 * states[:, 0])) ** 2)[:, 0]
    settings = TD3BCSettings(hidden=32, batch=64, policy_delay=2, discount=0.5)
    learner = TD3BC(
        steps_between(states, exercise, rewards, actions, 5), settings, 3e-3, 2.5, 0, CPU
    )
    learner.train(600)
    chosen = act(learner.actor, torch.tensor([[-0.8], [0.0], [0.8]])).detach()
    np.testing.assert_allclose(chosen[:, 0], [0.26, 0.5, 0.74], atol=0.06)


def test_with_steps_left_in_the_state_values_add_up_undiscounted_to_the_horizon():
    """A pupil stays at +1 or at −1, and earns that at every step: Q is ± the steps left."""
    side = np.tile([1.0, -1.0], 50)
    states, embedding = np.tile(side[:, None, None], (1, 2, 1)), np.ones((1, 1))
    dataset = steps_between(states, np.zeros(100, int), side, embedding, 3, counts_down=True)
    learner = TD3BC(dataset, TD3BCSettings(hidden=32, batch=32, tau=0.3), 3e-3, 1.7, 0, CPU)
    learner.train(500)
    seen = torch.tensor([[sign, clock(left, 3)] for sign in (1, -1) for left in (1, 2, 3)])
    for critic in values(learner.critics, seen, torch.ones(6, 1)):
        np.testing.assert_allclose(critic, [1, 2, 3, -1, -2, -3], atol=0.1)


def test_only_terminals_end_a_drawn_transition_and_none_spans_two_pupils():
    dataset = make_dataset(make_kt(), make_log([4, 1], exercise=range(5)), horizon=3)
    drawn, states = Sampler(dataset, CPU).draw(100, seed=0), dataset.transitions.states
    for answer, (row, terminal) in enumerate([(0, 0), (1, 0), (2, 1), (3, 0), (5, 0)]):
        own = (drawn.action.numpy() == dataset.embedding[answer]).all(axis=1)
        assert drawn.terminal[own].unique().tolist() == [terminal]
        assert (drawn.state[own].numpy() == states[row]).all()
        assert (drawn.next_state[own].numpy() == states[row + 1]).all()


def test_a_seed_gives_the_same_weights_whatever_else_draws_random_numbers():
    dataset = make_dataset(make_kt(), make_log([9, 14]), horizon=4)

    def trained(seed):
        learner = TD3BC(dataset, SMALL, 3e-3, 1.7, seed, CPU)
        torch.rand(3), np.random.random()
        learner.train(10)
        return learner.checkpoint()

    first = trained(11)
    assert not np.array_equal(trained(12)["actor.0"], first["actor.0"])
    np.testing.assert_equal(trained(11), first)

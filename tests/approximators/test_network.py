import copy

import numpy as np
import torch
from sklearn.preprocessing import PolynomialFeatures

from lookahead.approximators.network import QNetwork
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import NetworkSettings


def test_training_follows_a_textbook_deep_q_network():
    settings = NetworkSettings(
        degree=3, hidden=[5], batch=1, target_period=3, rate_period=4, rate_factor=0.5
    )
    ours = QNetwork(settings, n_features=2, n_actions=2, seed=0)
    plain = torch.nn.Sequential(torch.nn.Linear(9, 5), torch.nn.ReLU(), torch.nn.Linear(5, 2))
    for layer, (weights, biases) in zip(plain[::2], ours.layers, strict=True):
        layer.load_state_dict({"weight": weights.T, "bias": biases})
    adam = torch.optim.Adam(plain.parameters(), settings.learning_rate, eps=1e-3)
    schedule = torch.optim.lr_scheduler.StepLR(adam, step_size=4, gamma=0.5)
    states = np.array([[0.5, -1.0], [1.5, 0.3]])
    here, there = torch.tensor(PolynomialFeatures(3).fit_transform(states)[:, 1:]).float()
    # With one transition over and over, both draw the same batches.
    only = Transitions(states[:1], np.array([1]), np.array([2.0]), states[1:], np.array([False]))
    for update in range(10):
        if update % 3 == 0:
            target = copy.deepcopy(plain).requires_grad_(False)
        adam.zero_grad()
        ((plain(here)[1] - 2 - 0.99 * target(there).max()) ** 2).backward()
        adam.step()
        schedule.step()
        ours.learn(only)
    np.testing.assert_allclose(ours.predict(states)[0], plain(here).detach(), atol=1e-5)

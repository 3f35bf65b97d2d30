"""Wolpertinger's exact choice, beside one faiss search and one critic call for each pupil."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import nn

from benchmarks import thesis_world
from benchmarks.harness import Case, Race
from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints
from lookahead.experience.transitions import replay_states
from lookahead.simulator.sessions import choose_in_blocks
from lookahead.study.thesis_training import as_agent


def cases() -> list[Case]:
    return [
        Case("wolpertinger_5k", partial(races, 5000, k=1000, pupils=400), target=2.5),
        Case("wolpertinger_100k", partial(races, 100_000, k=5000, pupils=80), target=4),
    ]


def races(exercises: int, k: int, pupils: int) -> Iterator[Race]:
    import faiss  # Beside torch, as a user would have it. Lookahead itself keeps them apart.

    kt, log = thesis_world.world(154, exercises, pupils)
    learner = thesis_world.learner(thesis_world.dataset(kt, log), hidden=256)
    learner.train(500)
    agent = as_agent(learner, kt, k / exercises)
    states = replay_states(kt, log)[log.bounds[1:]]
    mask = Mask(np.arange(exercises), np.zeros((pupils, 0), np.int64))
    actor, critic = _as_module(agent.actor), _as_module(agent.critic)[:-1]
    index, embedding = faiss.IndexFlatL2(154), torch.from_numpy(kt.embedding)
    index.add(kt.embedding)

    def ours() -> Ints:
        return choose_in_blocks(agent, states, mask, np.ones(pupils, np.int64))[:, 0]

    @torch.inference_mode()
    def peer() -> Ints:
        seen, chosen = torch.from_numpy(agent.scaler(states)), []
        for state, proto_action in zip(seen, actor(seen).numpy(), strict=True):
            near = index.search(proto_action[None], k)[1][0]
            values = critic(torch.cat([state.expand(k, -1), embedding[near]], dim=1))
            chosen.append(near[values.argmax()])
        return np.array(chosen)

    @torch.inference_mode()
    def check(our: Ints, their: Ints) -> None:
        """Two exercises that the critic values alike may differ by rounding."""
        seen = torch.from_numpy(agent.scaler(states))
        values = (critic(torch.cat([seen, embedding[choice]], dim=1)) for choice in (our, their))
        torch.testing.assert_close(*values)

    yield Race(ours, peer, check)


def _as_module(layers: list[Floats]) -> nn.Sequential:
    network = nn.Sequential()
    for weight, bias in zip(layers[::2], layers[1::2], strict=True):
        linear = nn.Linear(*weight.shape)
        linear.load_state_dict({"weight": torch.tensor(weight.T), "bias": torch.tensor(bias[0])})
        network.extend([linear, nn.ReLU(inplace=True)])
    return network

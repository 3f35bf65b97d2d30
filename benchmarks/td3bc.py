"""TD3+BC's updates, sampling included, beside d3rlpy's."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import thesis_world
from benchmarks.harness import Case, Race
from benchmarks.peer import peer
from lookahead.agents.td3bc import TD3BC

STEPS = 200


def cases() -> list[Case]:
    return [
        Case("td3bc_thesis_size", partial(_races, 154, hidden=256, seeds=1), target=1.7),
        Case("td3bc_default_size", partial(_races, 32, hidden=64, seeds=5), target=6),
    ]


def _races(width: int, hidden: int, seeds: int) -> Iterator[Race]:
    dataset = thesis_world.dataset(*thesis_world.world(width, exercises=5000, pupils=500))
    learners = [thesis_world.learner(dataset, hidden, seed) for seed in range(seeds)]
    with peer("d3rlpy_updates.py", _as_d3rlpy_names_it(learners[0])) as ask:
        yield Race(
            ours=lambda: [learner.train(STEPS) for learner in learners],
            peer=lambda: [ask("train", seed, STEPS) for seed in range(seeds)],
            # The two draw different batches, so their losses agree only roughly.
            check=partial(np.testing.assert_allclose, rtol=0.1),
        )


def _as_d3rlpy_names_it(learner: TD3BC) -> dict[str, Any]:
    """The data, already normalised, and the settings."""
    dataset, transitions, settings = learner.dataset, learner.dataset.transitions, learner.settings
    return {
        "observations": transitions.states[transitions.before],
        "actions": dataset.embedding[transitions.exercise],
        "rewards": dataset.reward_scaler(dataset.rewards).astype(np.float32),
        "terminals": dataset.steps_left == 1,
        "hidden": settings.hidden,
        "batch_size": settings.batch,
        "gamma": settings.discount,
        "tau": settings.tau,
        "target_smoothing_sigma": settings.noise,
        "target_smoothing_clip": settings.noise_clip,
        "update_actor_interval": settings.policy_delay,
        "actor_learning_rate": thesis_world.RATE,
        "critic_learning_rate": thesis_world.RATE,
        "alpha": learner.alpha,
    }

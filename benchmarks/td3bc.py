"""TD3+BC's updates, sampling included, beside d3rlpy's."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import thesis_world
from benchmarks.harness import Case, Race
from lookahead.agents.td3bc import TD3BC

PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
PEER_SCRIPT = Path(__file__).parent / "peers/d3rlpy_updates.py"
STEPS = 200


def cases() -> list[Case]:
    return [
        Case("td3bc_thesis_size", partial(_races, 154, hidden=256, seeds=1), target=1.7),
        Case("td3bc_default_size", partial(_races, 32, hidden=64, seeds=5), target=6),
    ]


def _races(width: int, hidden: int, seeds: int) -> Iterator[Race]:
    if not PEER_PYTHON.exists():
        raise SystemExit(f"{PEER_PYTHON} is missing. `make bench` builds it.")
    dataset = thesis_world.dataset(*thesis_world.world(width, exercises=5000, pupils=500))
    learners = [thesis_world.learner(dataset, hidden, seed) for seed in range(seeds)]
    with TemporaryDirectory() as folder:
        command = [PEER_PYTHON, PEER_SCRIPT, _export(learners[0], Path(folder, "dataset.npz"))]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as d3rlpy:
            yield Race(
                ours=lambda: [learner.train(STEPS) for learner in learners],
                peer=lambda: [_train_peer(d3rlpy, seed) for seed in range(seeds)],
                # The two draw different batches, so their losses agree only roughly.
                check=partial(np.testing.assert_allclose, rtol=0.1),
            )


def _train_peer(d3rlpy: subprocess.Popen, seed: int) -> float:
    d3rlpy.stdin.write(f"{seed} {STEPS}\n".encode())
    d3rlpy.stdin.flush()
    return next(float(line.split()[1]) for line in d3rlpy.stdout if line.startswith(b"loss"))


def _export(learner: TD3BC, file: Path) -> Path:
    """The data, already normalised, and the settings, both under d3rlpy's names."""
    dataset, transitions, settings = learner.dataset, learner.dataset.transitions, learner.settings
    np.savez(
        file,
        observations=transitions.states[transitions.before],
        actions=dataset.embedding[transitions.exercise],
        rewards=dataset.reward_scaler(dataset.rewards).astype(np.float32),
        terminals=dataset.steps_left == 1,
        hidden=settings.hidden,
        batch_size=settings.batch,
        gamma=settings.discount,
        tau=settings.tau,
        target_smoothing_sigma=settings.noise,
        target_smoothing_clip=settings.noise_clip,
        update_actor_interval=settings.policy_delay,
        actor_learning_rate=thesis_world.RATE,
        critic_learning_rate=thesis_world.RATE,
        alpha=learner.alpha,
    )
    return file

"""Train RL-H at one grid point with one seed, and evaluate it with DKT as the pupil."""

from pathlib import Path

from lookahead.agents.td3bc import TD3BC
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.device import pick_device
from lookahead.experience.horizons import Dataset
from lookahead.experience.rewards import asp, load_rewards
from lookahead.experience.transitions import Transitions
from lookahead.logs.target import Target
from lookahead.pupils.dkt import DKT
from lookahead.pupils.kt import KT
from lookahead.simulator.starts import Starts
from lookahead.study.thesis_settings import Task1Settings
from lookahead.study.thesis_training import Simulator, train


def run(
    out: Path,
    checkpoints: Path,
    experience: Path,
    starts: Path,
    target: Path,
    kt: Path,
    dkt: Path,
    agent: TD3BCSettings,
    task1: Task1Settings,
    device: str,
    horizon: int,
    rate: float,
    alpha: float,
    seed: int,
) -> None:
    model, exercises = KT.load(kt), Target.load(target).exercises
    dataset = Dataset(
        Transitions.load(experience), load_rewards(experience), model.embedding, horizon
    )
    simulator = Simulator(
        model, DKT.load(dkt), Starts.load(starts), lambda states, _: asp(model, states, exercises)
    )
    learner = TD3BC(dataset, agent, rate, alpha, seed, pick_device(device))
    train(out, checkpoints, f"rl{horizon}", learner, simulator, task1)

"""Train TD3+BC with a true horizon and the gain as its reward, at one grid point with one seed."""

from pathlib import Path

from lookahead.agents.td3bc import TD3BC
from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.device import pick_device
from lookahead.experience.horizons import Dataset
from lookahead.experience.rewards import load_rewards
from lookahead.experience.transitions import Transitions
from lookahead.logs.target import Target
from lookahead.pupils.kt import KT
from lookahead.pupils.logistic import Logistic
from lookahead.pupils.protocol import mean_chance
from lookahead.simulator.starts import Starts
from lookahead.study.thesis_runs import MENDED
from lookahead.study.thesis_settings import Task1Settings
from lookahead.study.thesis_training import Simulator, train


def run(
    out: Path,
    checkpoints: Path,
    experience: Path,
    gains: Path,
    target: Path,
    kt: Path,
    logistic: Path,
    agent: TD3BCSettings,
    task1: Task1Settings,
    device: str,
    session_length: int,
    rate: float,
    alpha: float,
    seed: int,
) -> None:
    model, judge, exercises = KT.load(kt), Logistic.load(logistic), Target.load(target).exercises
    transitions, rewards = Transitions.load(experience), load_rewards(gains)
    dataset = Dataset(transitions, rewards, model.embedding, session_length, counts_down=True)
    simulator = Simulator(
        model, judge, Starts.load(gains), lambda _, states: mean_chance(judge, states, exercises)
    )
    learner = TD3BC(dataset, agent, rate, alpha, seed, pick_device(device))
    train(out, checkpoints, MENDED, learner, simulator, task1)

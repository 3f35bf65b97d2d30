"""Task 1: train one agent, stopping now and then to try it in the simulator."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.agents.protocol import NO_EXERCISE
from lookahead.agents.td3bc import TD3BC
from lookahead.agents.wolpertinger import Wolpertinger
from lookahead.arrays import Floats
from lookahead.experience.horizons import Dataset
from lookahead.progress import progress
from lookahead.pupils.kt import KT
from lookahead.pupils.protocol import PupilModel
from lookahead.simulator.sessions import run_sessions
from lookahead.simulator.starts import Starts
from lookahead.study.thesis_runs import Evaluation, Run
from lookahead.study.thesis_settings import Task1Settings

STEPS_BETWEEN_CHECKS = 100


@dataclass(frozen=True)
class Simulator:
    kt: KT
    judge: PupilModel
    starts: Starts
    level: Callable[[Floats, Floats], Floats]
    """From pupils' KT states and judge states, the quantity whose rise is the return."""


def train(
    out: Path,
    checkpoints: Path,
    name: str,
    learner: TD3BC,
    simulator: Simulator,
    settings: Task1Settings,
) -> None:
    """Write the run's record and, unless it diverged, its agent. Resumes from `checkpoints`."""
    curve = _resume(learner, checkpoints)
    evaluations = {*range(0, settings.steps, settings.evaluate_every), settings.steps}
    stops = sorted(evaluations | set(range(0, settings.steps, STEPS_BETWEEN_CHECKS)))
    diverged_at = None
    for stop in progress([stop for stop in stops if stop > learner.step], "hundred steps"):
        loss = learner.train(stop - learner.step)
        if not (loss <= settings.loss_limit and learner.is_finite()):
            logging.getLogger(__name__).warning(f"diverged by step {stop:,}: its loss is {loss:g}")
            diverged_at = stop
            break
        if stop in evaluations:
            agent = as_agent(learner, simulator.kt, settings.neighbours)
            rng = np.random.default_rng([learner.seed, stop])
            arae = evaluate(agent, learner.dataset, simulator, settings.episodes, rng)
            curve.append(Evaluation(stop, arae, loss))
            _keep(learner, curve, checkpoints)
    if diverged_at is None:
        as_agent(learner, simulator.kt, settings.neighbours).save(out / "agent")
    point = learner.critic_adam.rate, learner.alpha, learner.seed
    Run(name, learner.dataset.horizon, *point, curve, diverged_at).save(out)


def as_agent(learner: TD3BC, kt: KT, share: float) -> Wolpertinger:
    actor, critic = (
        [tensor[0].numpy(force=True).copy() for tensor in network]
        for network in (learner.actor, learner.critics)
    )
    dataset = learner.dataset
    counts_down_from = dataset.horizon if dataset.counts_down else None
    return Wolpertinger(kt, dataset.transitions.scaler, actor, critic, share, counts_down_from)


def evaluate(
    agent: Wolpertinger,
    dataset: Dataset,
    simulator: Simulator,
    episodes: int,
    rng: np.random.Generator,
) -> float:
    """Normalised ARAE: the mean return of a session, each reward as a score among logged ones."""
    starts = simulator.starts
    drawn = rng.integers(len(starts.agent_states), size=episodes)
    states, judge_states = starts.agent_states[drawn], starts.judge_states[drawn]
    catalogue, luck = np.arange(len(dataset.embedding)), rng.random((episodes, dataset.horizon))
    ends = run_sessions(agent, states, simulator.judge, judge_states, catalogue, luck)
    returns = simulator.level(ends.agent_states, ends.judge_states)
    returns = returns - simulator.level(states, judge_states)
    steps = (ends.exercise != NO_EXERCISE).sum(axis=1)
    return float(np.mean(dataset.reward_scaler(returns / steps) * steps))


def _keep(learner: TD3BC, curve: list[Evaluation], checkpoints: Path) -> None:
    """A checkpoint gets its name only when whole, and the last goes only after that."""
    draft, older = checkpoints / "draft", list(checkpoints.glob("step-*"))
    draft.mkdir(exist_ok=True)
    storage.save(draft / "learner", learner.checkpoint(), {"curve": curve})
    draft.rename(checkpoints / f"step-{learner.step:012}")
    for folder in older:
        shutil.rmtree(folder)


def _resume(learner: TD3BC, checkpoints: Path) -> list[Evaluation]:
    latest = max(checkpoints.glob("step-*"), default=None)
    if latest is None:
        return []
    weights, about = storage.load(latest / "learner")
    curve = [Evaluation(*evaluation) for evaluation in about["curve"]]
    learner.restore(weights, curve[-1].step)
    logging.getLogger(__name__).info(f"resuming from step {learner.step:,}")
    return curve

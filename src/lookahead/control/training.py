"""One run: an approximator learns a task from one seed, and is scored along the way."""

import time

import numpy as np

from lookahead.approximators.build import build
from lookahead.approximators.settings import ModelSettings
from lookahead.control.episodes import Evaluator, explore, make_world
from lookahead.control.readings import read_linear, read_tree
from lookahead.control.record import POINTS, Run
from lookahead.control.tasks import TASKS, Environment
from lookahead.progress import progress

READERS = {("CartPole", "linear"): read_linear, ("CartPole", "tree"): read_tree}


def train(
    environment: Environment,
    name: str,
    settings: ModelSettings,
    steps: int,
    seed: int,
    episodes: int,
    watch: bool = True,
) -> Run:
    """A score is the mean return of greedy `episodes`.

    With `watch`, one is also taken after every training episode until the target is met. A run
    that diverges stops learning, and scores as random play does from then on.
    """
    task, run, taken = TASKS[environment], Run(environment, name, seed, steps), 0
    learning, scoring, watching = np.random.default_rng(seed).spawn(3)
    world = make_world(task, learning)
    model = build(settings, world.observation_space.shape[0], int(world.action_space.n), seed)
    scorer, watcher = Evaluator(task, episodes, scoring), Evaluator(task, episodes, watching)
    experience = explore(model, settings, world, steps, learning)
    for point in progress(range(1, POINTS + 1), "evaluations"):
        returns = []
        while taken * POINTS < point * steps and not run.diverged:
            started = time.process_time()
            try:
                taken, episode_return = next(experience)
            except FloatingPointError:
                run.diverged = True
                break
            run.seconds += time.process_time() - started
            returns.append(episode_return)
            if watch and not run.steps_to_target and watcher.mean_return(model) >= task.target:
                run.steps_to_target = taken
        score = scorer.mean_return(None if run.diverged else model)
        run.evaluation_returns.append(score)
        # One long episode may span several points.
        earlier = [score] if run.diverged else run.training_returns[-1:]
        run.training_returns.append(float(np.mean(returns or earlier)))
    if (read := READERS.get((environment, name))) and model.ready and not run.diverged:
        run.reading = read(model)
    return run

"""Two checks that draw no simulated answer: they use held-out pupils' real ones."""

from collections.abc import Callable

import numpy as np

from lookahead.agents.protocol import Agent, Mask
from lookahead.agents.skill_view import SkillView
from lookahead.arrays import Floats, Ints, evenly
from lookahead.logs.log import Log
from lookahead.pupils.protocol import CELLS_AT_ONCE, PupilModel, expected_gain, mean_chance
from lookahead.simulator.sessions import choose_in_blocks
from lookahead.study.intervals import Estimate

MOST_TRANSITIONS = 12_000
OTHER_EXERCISES = 250  # On offer, beside those of the skills that bear on the target.
GROUPS = 10
RIDGE = 0.3
LEAST_PUPILS = 20
YARDSTICKS = 16


def fitted_q_evaluation(
    features: Floats,
    rewards: Floats,
    followed: Callable[[int], Floats],
    steps: int,
    counted: Floats,
    ridge: float = RIDGE,
) -> Floats:
    """The weights of a policy's linear Q with `steps` to go, for each way of counting the rows.

    features: (rows, d), of logged states and exercises. `followed(h)`: the same of each next
    state and the policy's own exercise there, with h steps left. counted: (rows, ways).
    """
    penalty = ridge * np.eye(features.shape[1])
    inverses = np.linalg.inv([(features.T * count) @ features + penalty for count in counted.T])
    weights = np.zeros((counted.shape[1], features.shape[1]))
    for left in range(steps):
        targets = rewards[:, None] + (followed(left) @ weights.T if left else 0)
        weights = np.matvec(inverses, (targets * counted).T @ features)
    return weights


def evaluate_offline(
    log: Log, view: SkillView, policy: Agent, rule: Agent, steps: int
) -> Estimate | None:
    """The policy's gain over the rule, by fitted Q evaluation, with a jackknife over pupils."""
    if log.pupils < LEAST_PUPILS:
        return None
    model, rng = view.model, np.random.default_rng(0)
    most = min(MOST_TRANSITIONS, 5 * CELLS_AT_ONCE // model.start(1).size)
    rows = np.sort(rng.permutation(len(log))[:most])
    logged = log.exercise[rows], log.correct[rows]
    before = model.replay(log, rows).states
    after = model.update(before, *logged)
    seen_before, seen_after = view.chances(before), view.chances(after)
    features = _features(view, before, seen_before, logged[0])
    rewards = seen_after[:, 0] - seen_before[:, 0]
    counted = (log.pupil[rows, None] % GROUPS != np.arange(-1, GROUPS)).astype(float)
    menu = np.union1d(np.concatenate(view.exercises), evenly(np.unique(logged[0]), OTHER_EXERCISES))
    mask = Mask(menu, np.zeros((len(rows), 0), dtype=int))

    def value(agent: Agent) -> Floats:
        own_before = agent.model.replay(log, rows).states
        own_after = agent.model.update(own_before, *logged)

        def followed(left: int) -> Floats:
            choice = choose_in_blocks(agent, own_after, mask, np.full(len(rows), left))[:, 0]
            return _features(view, after, seen_after, choice)

        weights = fitted_q_evaluation(features, rewards, followed, steps, counted)
        return weights @ followed(steps).mean(axis=0)

    whole, *without = value(policy) - value(rule)
    return Estimate.around(whole, ((GROUPS - 1) * np.var(without), GROUPS - 1))


def _features(view: SkillView, states: Floats, seen: Floats, exercise: Ints) -> Floats:
    """A quadratic in the pupil's chances, and for each skill served, a response to them."""
    linear = np.column_stack([np.ones(len(seen)), 2 * seen - 1])
    first, second = np.triu_indices(linear.shape[1])
    chance = 2 * view.model.chances(states, exercise[:, None]) - 1
    response = np.hstack([linear, chance, chance**2])
    served = view.place[exercise, None] == np.arange(len(view.skills))
    by_skill = (served[:, :, None] * response[:, None]).reshape(len(seen), -1)
    return np.hstack([linear[:, first] * linear[:, second], by_skill])


def follow_up(log: Log, model: PupilModel, target: Ints, steps: int) -> Estimate | None:
    """How much of the learning that the model credits to logged sessions shows in later answers.

    Each real answer on the target is set against what was expected `steps` answers earlier, and
    regressed on what the model says those taught. 1 is all of it, and 0 none.
    """
    rows = np.flatnonzero(np.isin(log.exercise, target) & (log.position > 0))
    if len(np.unique(log.pupil[rows])) < LEAST_PUPILS:
        return None
    yardsticks, levels, lessons = evenly(target, YARDSTICKS), [], []
    blocks = 1 + len(log) * model.start(1).size // (5 * CELLS_AT_ONCE)
    for block in np.array_split(np.arange(len(log)), blocks):
        chances, states = model.replay(log, block)
        levels.append(mean_chance(model, states, yardsticks))
        lessons.append(expected_gain(model, states, log.exercise[block], yardsticks))
    level, so_far = np.concatenate(levels), np.cumsum(np.concatenate([[0.0], *lessons]))
    earlier = rows - np.minimum(log.position[rows], steps)
    taught = so_far[rows] - so_far[earlier]
    better = log.correct[rows] - chances[rows] + level[rows] - level[earlier]
    # Answers in between also revealed how good the pupil was all along. That part is set aside.
    revealed = np.column_stack([np.ones(len(rows)), level[rows] - level[earlier] - taught])
    taught, better = (y - revealed @ np.linalg.lstsq(revealed, y)[0] for y in (taught, better))
    if (spread := taught @ taught) < 1e-12:
        return None
    slope = taught @ better / spread
    by_pupil = np.bincount(log.pupil[rows], taught * (better - slope * taught)) / spread
    return Estimate.around(slope, (by_pupil @ by_pupil, int(np.count_nonzero(by_pupil)) - 1))

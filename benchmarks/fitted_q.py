"""Whole training runs of the fitted-Q models, against the same runs in plain scikit-learn."""

import pkgutil
from functools import partial
from itertools import product

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from benchmarks.harness import Case, Race
from lookahead.approximators.fitted_q import FittedQ
from lookahead.approximators.settings import REGRESSORS
from lookahead.control.episodes import explore, make_world
from lookahead.control.settings import ApproximatorSettings
from lookahead.control.tasks import TASKS

# At the thesis's length the peer takes over half an hour. Saving more often leaves as many saved
# models at each stage of a short run, and so about the same cost for each step.
LEARNING_STEPS, SAVED_MODELS = 400, 20
ROUNDING = 1e-6
SVR_TOLERANCE = 1e-2  # Its solver stops within 0.001, and backups add that up.


def plain_gp(length_scale):
    return GaussianProcessRegressor(RBF(length_scale, "fixed"))


class PlainFittedQ:
    """Every prediction is one call for each action and each saved model."""

    def __init__(self, settings, n_actions, seed):
        self.settings, self.one_hot = settings, np.eye(n_actions)
        path = REGRESSORS.get(settings.name, settings.name)
        self.kind = plain_gp if settings.name == "gp" else pkgutil.resolve_name(path)
        self.random, self.tree_random = np.random.default_rng(seed), np.random.RandomState(seed)
        self.replay, self.saved, self.age, self.ready = [], [], 0, False

    def predict(self, states):
        m = len(self.saved)
        weighted = list(zip([*range(2, m + 2), m + 3], [*self.saved, self.latest], strict=True))
        columns = []
        for action in self.one_hot:
            inputs = np.hstack([states, np.tile(action, (len(states), 1))])
            columns.append(sum(weight * model.predict(inputs) for weight, model in weighted))
        return np.column_stack(columns) / sum(weight for weight, _ in weighted)

    def learn(self, step):
        settings, transition = self.settings, [column[0] for column in step]
        if settings.threshold is None or all(
            np.linalg.norm(np.append(transition[0] - state, transition[1] - action))
            > settings.threshold
            for state, action, *_ in self.replay
        ):
            self.replay.append(transition)
        if len(self.replay) < settings.batch:
            return
        if self.age % settings.period == 0:
            self.refit()
        self.age += 1
        if settings.save_period and self.age % settings.save_period == 0:
            self.saved = [*self.saved, self.latest][-settings.saved_limit :]

    def refit(self):
        settings, batch = self.settings, self.replay
        if settings.threshold is None or settings.resample:
            size = settings.batch if settings.threshold is None else len(batch)
            batch = [batch[row] for row in self.random.integers(len(batch), size=size)]
        states, actions, targets, next_states, terminals = map(np.array, zip(*batch, strict=True))
        if self.ready:
            targets += settings.discount * ~terminals * self.predict(next_states).max(axis=1)
        model = self.kind(**settings.parameters)
        if "random_state" in model.get_params():
            model.set_params(random_state=self.tree_random)
        self.latest = model.fit(np.hstack([states, self.one_hot[actions]]), targets)
        self.ready = True


class Recorded:
    """Notes the values behind each greedy choice.

    Given another run's values, it makes that run's choices. Otherwise rounding could settle one
    tie differently, and the rest of the two runs could not be compared.
    """

    def __init__(self, model, follow):
        self.model, self.follow, self.values, self.learn = model, follow, [], model.learn

    @property
    def ready(self):
        return self.model.ready

    def predict(self, states):
        self.values.append(self.model.predict(states))
        return (self.follow or self.values)[len(self.values) - 1]


def greedy_values(kind, environment, settings, steps, follow=None):
    random = np.random.default_rng(1)
    world = make_world(TASKS[environment], random)
    model = Recorded(kind(settings, int(world.action_space.n), seed=0), follow)
    for _ in explore(model, settings, world, steps, random):
        pass
    return model.values


def race(environment, settings, steps):
    ours = partial(greedy_values, FittedQ, environment, settings, steps)
    plain = partial(greedy_values, PlainFittedQ, environment, settings, steps, follow=ours())
    tolerance = {"svr": SVR_TOLERANCE}.get(settings.name, ROUNDING)
    return Race(ours, plain, partial(np.testing.assert_allclose, rtol=0, atol=tolerance))


def short_races():
    study, often = ApproximatorSettings(), {"save_period": LEARNING_STEPS // SAVED_MODELS}
    for environment, model in product(["SimpleGridworld", "CartPole"], REGRESSORS):
        settings = study.settings_of(environment, model, often)
        yield race(environment, settings, settings.batch + LEARNING_STEPS)


def cases() -> list[Case]:
    return [Case("fitted_q", short_races, target=20, rounds=1)]

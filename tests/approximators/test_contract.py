"""What holds for every approximator."""

import numpy as np
import pytest

from lookahead.approximators.build import build
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import FittedQSettings, NetworkSettings, OnlineGPSettings

NETWORK = {"discount": 0.5, "batch": 16, "target_period": 10, "learning_rate": 0.03}


def fitted(name, **parameters):
    return FittedQSettings(name=name, parameters=parameters, discount=0.5, batch=64, period=25)


MODELS = {
    "linear": NetworkSettings(degree=2, **NETWORK),
    "neural": NetworkSettings(hidden=[16], **NETWORK),
    "tree": fitted("tree"),
    "forest": fitted("forest", n_estimators=3),
    "extra_trees": fitted("extra_trees", n_estimators=3),
    "svr": fitted("svr", epsilon=0.01, C=10),
    "knn": fitted("knn", n_neighbors=3),
    "gp": fitted("gp"),
    "plugged_in": fitted("sklearn.kernel_ridge.KernelRidge", kernel="rbf", alpha=0.01),
    "online_gp": OnlineGPSettings(discount=0.5, noise_deviation=0.1, target_bonus=0),
}
every_model = pytest.mark.parametrize("settings", MODELS.values(), ids=MODELS)

# Action 1 leads from the hall to the room. There, it earns 2 and ends the episode. Action 0 ends
# it at once, for nothing. Each ending shows the room, whose value a faulty backup would add.
HALL, ROOM = STATES = np.eye(2)
CHAIN = Transitions(
    states=np.array([HALL, HALL, ROOM, ROOM]),
    actions=np.array([0, 1, 0, 1]),
    rewards=np.array([0.0, 0.0, 0.0, 2.0]),
    next_states=np.array([ROOM] * 4),
    terminals=np.array([True, False, True, True]),
)


def trained(settings, steps, between_steps=lambda model: None):
    model = build(settings, n_features=2, n_actions=2, seed=3)
    for row in np.random.default_rng(0).integers(4, size=(steps, 1)):
        model.learn(CHAIN.take(row))
        between_steps(model)
    return model


@every_model
def test_it_learns_the_hand_worked_values_of_a_chain(settings):
    values = trained(settings, 250).predict(STATES)
    np.testing.assert_allclose(values, [[0, 1], [0, 2]], atol=0.06)


@every_model
def test_a_batch_is_predicted_as_its_states_are_one_by_one(settings):
    model = trained(settings, 70)
    states = np.vstack([STATES, np.random.default_rng(1).random((5, 2))])
    one_by_one = np.vstack([model.predict(state[None]) for state in states])
    np.testing.assert_allclose(model.predict(states), one_by_one, atol=1e-6)


@every_model
def test_a_seed_gives_the_same_model_whatever_is_predicted_or_drawn_meanwhile(settings):
    def meddle(model):
        np.random.random()
        if model.ready:
            model.predict(STATES + 0.5)

    states = np.random.default_rng(1).random((5, 2))
    np.testing.assert_array_equal(
        trained(settings, 90).predict(states), trained(settings, 90, meddle).predict(states)
    )

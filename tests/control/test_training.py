import sys
from dataclasses import replace

import numpy as np
import pytest

from lookahead.approximators.settings import OnlineGPSettings
from lookahead.control.episodes import Evaluator, explore, make_world
from lookahead.control.readings import ACTIONS, FEATURES, PROBES
from lookahead.control.settings import ApproximatorSettings
from lookahead.control.tasks import TASKS
from lookahead.control.training import train
from lookahead.errors import InputError

UP, RIGHT, DOWN, LEFT = range(4)


class Fixed:
    """Values going up most, is least sure of going left, and notes what it is told."""

    ready = True

    def __init__(self):
        self.steps = []
        self.learn = self.steps.append

    def predict(self, states):
        return np.tile([1.0, 0, 0, 0], (len(states), 1))

    def deviations(self, states):
        return np.tile([0, 0, 0, 0.6], (len(states), 1))


def experience(steps, **settings):
    model, random = Fixed(), np.random.default_rng(0)
    world = make_world(TASKS["SimpleGridworld"], random)
    list(explore(model, OnlineGPSettings(**settings), world, steps, random))
    return [np.concatenate(column) for column in zip(*model.steps, strict=True)]


def run(environment, model, steps, changes=None, watch=True):
    settings = ApproximatorSettings().settings_of(environment, model, changes or {})
    return train(environment, model, settings, steps, seed=0, episodes=2, watch=watch)


def test_random_actions_fall_to_the_share_that_is_left():
    _, actions, *_ = experience(4000, epsilon_drop=0.8, epsilon_span=0.5)
    assert np.mean(actions[:200] != UP) == pytest.approx(0.75, abs=0.08)
    assert np.mean(actions[2100:] != UP) == pytest.approx(0.2 * 0.75, abs=0.03)


@pytest.mark.parametrize(("ucb", "action"), [(1, UP), (2, LEFT)])
def test_ucb_adds_standard_deviations_and_never_acts_at_random(ucb, action):
    _, actions, _, _, terminals = experience(100, ucb=ucb)
    assert actions.tolist() == [action] * 100
    assert not terminals.any()  # Though the cap cut both episodes.


@pytest.mark.parametrize("model", ["gp", "online_gp"])
def test_both_gaussian_processes_explore_by_ucb(model):
    small = {"batch": 20} if model == "gp" else {}
    bold, greedy = (run("CartPole", model, 150, small | {"ucb": ucb}) for ucb in (50, 0))
    assert bold.training_returns != greedy.training_returns


def test_episodes_side_by_side_score_as_they_do_one_at_a_time():
    class Leaning(Fixed):
        def predict(self, states):
            return np.outer(states[:, 2], [-1, 1])

    task, random, total = TASKS["CartPole"], np.random.default_rng(5), 0
    for _ in range(4):
        world = make_world(task, random)
        state, over = world.reset()[0], False
        while not over:
            state, reward, over, _, _ = world.step(int(state[2] > 0))
            total += reward
    assert Evaluator(task, 4, np.random.default_rng(5)).mean_return(Leaning()) == total / 4


def test_watching_for_the_target_changes_nothing_else():
    watched, alone = (run("CartPole", "online_gp", 300, watch=watch) for watch in (True, False))
    assert replace(watched, seconds=0, steps_to_target=None) == replace(alone, seconds=0)


def test_the_target_is_met_no_later_than_the_curve_first_meets_it():
    solved = run("SimpleGridworld", "online_gp", 3000)
    assert solved.evaluation_returns[-1] == -6
    first = 150 * (solved.evaluation_returns.index(-6) + 1)
    assert 6 <= solved.steps_to_target < first + 50


def test_without_box2d_lunar_lander_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "Box2D", None)
    for loaded in [name for name in sys.modules if name.startswith("gymnasium.envs.box2d")]:
        monkeypatch.delitem(sys.modules, loaded)
    with pytest.raises(InputError, match=r"LunarLander-v3 needs Box2D.*swig"):
        run("LunarLander", "online_gp", 40)


def test_a_lunar_lander_run_too_short_to_learn_is_a_failure():
    pytest.importorskip("Box2D", reason="the lander extra is not installed")
    short = run("LunarLander", "online_gp", 40)
    assert short.steps_to_target is None
    assert len(short.evaluation_returns) == len(short.training_returns) == 20


def test_a_run_that_diverges_stops_and_says_so():
    diverged = run("CartPole", "linear", 200, {"learning_rate": 1e20, "target_period": 1})
    assert diverged.diverged
    assert diverged.reading is None
    assert np.isfinite([*diverged.evaluation_returns, *diverged.training_returns]).all()


def test_the_printed_equations_give_the_linear_models_values():
    reading = run("CartPole", "linear", 60).reading
    for probe, values in zip(PROBES, reading.probe_values, strict=True):
        named = {"1": 1} | dict(zip(FEATURES, probe, strict=True))
        terms = [np.prod([named[f] for f in row["term"].split("·")]) for row in reading.rows]
        weights = [[row[action] for action in ACTIONS] for row in reading.rows]
        np.testing.assert_allclose(np.dot(terms, weights), values, atol=1e-5)


def test_the_drawn_tree_gives_the_trees_values():
    reading = run("CartPole", "tree", 150, {"batch": 100}).reading
    assert len(reading.rows) > 3
    for probe, values in zip(PROBES, reading.probe_values, strict=True):
        for action, value in zip(ACTIONS, values, strict=True):
            named, node = dict(zip(FEATURES, probe, strict=True)) | {action: 1}, reading.rows[0]
            while node["feature"]:
                above = named.get(node["feature"], 0) > node["threshold"]
                node = reading.rows[node["above" if above else "at_most"]]
            assert node["value"] == value

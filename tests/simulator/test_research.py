"""The Gymnasium environments and the offline dataset, on a study folder of small fits."""

import subprocess
import sys
from dataclasses import replace
from typing import get_args

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from benchmarks.peer import PEER_PYTHON, peer
from lookahead import InputError
from lookahead.logs.log import Part
from lookahead.logs.target import Target
from lookahead.research import horizon_dataset
from lookahead.schools.settings import Kind
from tests.pupil_cases import FAMILIES, awkward_fit, awkward_log
from tests.thesis_cases import EXERCISES, TARGET, make_kt, plain_chance, plain_replay

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # How the checker complains.

HORIZON = 3
LOG = replace(awkward_log([1, 3, 4, 6, 8, 5, 5]), part=np.int8([0] * 5 + [Part.JUDGE, Part.TEST]))
TEACHING = LOG.of_parts(Part.TEACH)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    saved = {f"{family}/train": awkward_fit(family) for family in FAMILIES}
    for name, thing in (saved | {"answers": LOG, "target": Target("a", 0, TARGET)}).items():
        (folder := results / "work/sequencing" / name).mkdir(parents=True)
        thing.save(folder)
    return results


def study(results, **options):
    return gymnasium.make("lookahead.research:Study-v0", results=results, **options)


@pytest.mark.parametrize("judge", FAMILIES)
def test_every_family_passes_gymnasiums_checker(results, judge):
    check_env(study(results, judge=judge).unwrapped)


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_school_passes_gymnasiums_checker(kind):
    check_env(gymnasium.make("lookahead.research:School-v0", kind=kind).unwrapped)


def test_the_judge_answers_and_rewards_while_the_observer_is_all_that_shows(results):
    judge, observer = make_kt(seed=1), make_kt(width=2, seed=2)
    env, judged = (
        study(results, judge=judge, observer=seen, session_length=5) for seen in (observer, None)
    )
    seen, truth = env.reset(seed=3)[0][:-1], judged.reset(seed=3)[0][:-1]
    for left in range(4, -1, -1):
        observation, gain, ended, cut, info = env.step(left)
        answer, before = (np.array([left]), np.array([info["correct"]])), truth
        seen, truth = observer.update(seen[None], *answer)[0], judge.update(truth[None], *answer)[0]
        rise = plain_chance(judge, truth, TARGET) - plain_chance(judge, before, TARGET)
        assert_allclose(observation, [*seen, left])
        assert (gain, ended, cut) == (pytest.approx(rise.mean(), abs=1e-6), left == 0, False)


def test_answers_are_right_as_often_as_the_judge_says(results):
    judge, surprises = make_kt(), []
    env = study(results, judge=judge)
    for seed in range(400):
        chance = plain_chance(judge, env.reset(seed=seed)[0][:-1], 6)
        surprises.append(env.step(6)[-1]["correct"] - chance)
    assert chance > 0.7
    assert np.mean(surprises) == pytest.approx(0, abs=0.06)


def test_a_school_seen_through_a_model_shows_nothing_of_a_new_pupil():
    observer = make_kt()
    env = gymnasium.make("lookahead.research:School-v0", observer=observer, exercises=EXERCISES)
    (first, weak), (second, strong) = env.reset(seed=0), env.reset(seed=1)
    assert first.tolist() == second.tolist() == [*observer.first_state, 20]
    assert weak["target_chance"] != strong["target_chance"]


def test_a_used_exercise_is_masked_and_serving_it_again_only_wastes_the_step(results):
    env = study(results)
    env.reset(seed=0)
    before, *_, info = env.step(4)
    assert np.flatnonzero(info["action_mask"] == 0).tolist() == [4]
    assert (env.unwrapped.action_masks() == info["action_mask"]).all()
    after, gain, *_, info = env.step(4)
    assert (after.tolist(), gain) == ([*before[:-1], before[-1] - 1], 0)
    assert "correct" not in info
    assert env.reset()[1]["action_mask"].all()


def test_a_session_ends_when_its_exercises_run_out(results):
    env = study(results, session_length=100)
    (_, info), ends = env.reset(seed=0), []
    for _ in range(EXERCISES):
        *_, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
        ends.append(ended)
    assert ends == [False] * (EXERCISES - 1) + [True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_wrong_arguments_are_refused_with_their_cause(results, tmp_path):
    env = study(results).unwrapped
    env.reset()
    for cause, call in {
        "-1 is no exercise": lambda: env.step(-1),
        'no pupil model "irt"': lambda: study(results, judge="irt"),
        "session_length is 0": lambda: study(results, session_length=0),
        "holds no study": lambda: horizon_dataset(tmp_path),
        "horizon is 0": lambda: horizon_dataset(results, 0),
        'Did you mean "seed"': lambda: gymnasium.make("lookahead.research:School-v0", sed=1),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()


@pytest.mark.parametrize("discrete", [False, True])
def test_a_dataset_holds_each_answer_once_and_a_cut_keeps_its_next_state(results, discrete):
    kt, rows = awkward_fit("kt"), []
    for row, (state, reward, after) in enumerate(plain_replay(kt, TEACHING)):
        left, exercise = HORIZON - TEACHING.position[row] % HORIZON, TEACHING.exercise[row]
        rows.append(([*state, left], exercise, reward, left == 1, False))
        if row + 1 in TEACHING.bounds and left > 1:
            rows.append(([*after, left - 1], 0, 0, False, True))
    states, exercises, rewards, terminals, timeouts = map(np.array, zip(*rows, strict=True))
    arrays = horizon_dataset(results, HORIZON, counts_down=True, discrete=discrete)
    assert_allclose(arrays["observations"], states, atol=1e-5)
    assert_allclose(arrays["actions"], exercises if discrete else kt.embedding[exercises])
    assert_allclose(arrays["rewards"], rewards, atol=1e-6)
    assert arrays["terminals"].tolist() == terminals.tolist()
    assert arrays["timeouts"].tolist() == timeouts.tolist()
    assert_allclose(horizon_dataset(results, HORIZON)["observations"], states[:, :-1], atol=1e-5)


@pytest.mark.skipif(not PEER_PYTHON.exists(), reason=".venv-peers is absent")
def test_d3rlpy_finds_one_transition_for_each_answer_and_trains_on_them(results):
    settings = {"hidden": 8, "batch_size": 16, "critic_learning_rate": 0.01, "gamma": 0.0}
    with peer("d3rlpy_updates.py", horizon_dataset(results, HORIZON) | settings) as ask:
        assert ask("transitions") == len(TEACHING)
        first, _, last = (ask("train", 0, steps) for steps in (5, 50, 5))
    assert last < first


def test_importing_the_package_loads_nothing_heavy():
    heavy = "{'torch', 'numpy', 'polars', 'gymnasium'}"
    script = f"import sys, lookahead; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)

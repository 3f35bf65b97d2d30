"""The study's settings, and its stages from end to end."""

from pathlib import Path

import polars as pl
import pytest

from lookahead.control.settings import ApproximatorSettings
from lookahead.control.tasks import FULL_SEEDS, TASKS
from lookahead.errors import InputError
from lookahead.pipeline.params import read_settings
from lookahead.stages import (
    compare_approximators,
    run_approximator,
    try_approximator,
    tune_approximators,
)

CONFIGS = Path(__file__).parents[2] / "workflow" / "configs"


def read(tmp_path, section):
    file = tmp_path / "params.yaml"
    file.write_text(f"approximators: {section}")
    return read_settings([file]).approximators


def test_the_thesis_config_is_the_full_protocol():
    study = read_settings([CONFIGS / "thesis.yaml"]).approximators
    assert study.seeds == FULL_SEEDS
    assert study.steps == {name: task.full_steps for name, task in TASKS.items()}


def test_a_change_for_one_task_overrides_one_for_all_and_keeps_the_rest(tmp_path):
    study = read(
        tmp_path,
        "{changes: {all: {tree: {period: 7, parameters: {max_depth: 3}}}, "
        "CartPole: {tree: {period: 9}}}}",
    )
    cart, grid = (study.settings_of(task, "tree") for task in ("CartPole", "WindyGridworld"))
    assert (cart.period, grid.period) == (9, 7)
    assert cart.parameters == {"max_depth": 3, "min_samples_split": 20, "min_samples_leaf": 5}


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("{models: [forrest]}", 'Did you mean "forest"'),
        ("{environments: [Cartpole]}", "CartPole"),
        ("{changes: {CartPole: {svr: {perod: 2}}}}", 'svr on CartPole.*Did you mean "period"'),
        ("{changes: {all: {gp: {batch: 0}}}}", "gp on SimpleGridworld, batch: .* greater than 0"),
        ("{changes: {all: {tree: {ucb: 2}}}}", "ucb needs a Gaussian process"),
        ("{tuning: {grids: {knn: {perod: [1, 2]}}}}", 'Did you mean "period"'),
    ],
)
def test_a_bad_setting_is_refused_before_any_run(tmp_path, section, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, section)


def test_a_default_grid_lies_around_the_settings_in_use():
    candidates = ApproximatorSettings().candidates_of("CartPole", "knn")
    assert [candidate.parameters["n_neighbors"] for candidate in candidates] == [7, 4, 14]


def test_tuning_picks_the_candidate_that_learns_and_writes_a_config(tmp_path):
    # With this tolerance the basis holds a single point, which cannot tell cells apart.
    study = read(tmp_path, "{changes: {all: {online_gp: {tolerance: 0.9}}}}")
    poor = study.settings_of("SimpleGridworld", "online_gp")
    good = poor.model_copy(update={"tolerance": 1e-4})
    try_approximator.run(tmp_path, "SimpleGridworld", "online_gp", 0, [poor, good], 2000, 1)
    tune_approximators.run(tmp_path, [tmp_path])
    tuned = read_settings([tmp_path / "public/approximator_tuning/tuned.yaml"]).approximators
    assert tuned.settings_of("SimpleGridworld", "online_gp") == good


def test_a_candidate_that_diverged_is_never_chosen(tmp_path):
    scores = {"settings": ['{"batch": 1}', '{"batch": 2}'], "final_return": [9.0, 1.0]}
    cell = {"environment": "CartPole", "model": "linear", "diverged": [True, False]}
    pl.DataFrame(scores | cell).write_parquet(tmp_path / "scores.parquet")
    tune_approximators.run(tmp_path, [tmp_path])
    chosen = pl.read_csv(tmp_path / "public/approximator_tuning/scores.csv")
    assert chosen["best"].to_list() == [False, True]


def test_a_study_with_a_plugged_in_regressor_writes_its_results_and_says_it_is_short(tmp_path):
    study = read(
        tmp_path,
        "{models: [linear, tree, sklearn.linear_model.Ridge], changes: {all: {tree: {batch: 40}}}}",
    )
    folders = {model: [tmp_path / f"{model}{seed}" for seed in (0, 1)] for model in study.models}
    for model, seeds in folders.items():
        for seed, folder in enumerate(seeds):
            folder.mkdir()
            settings = study.settings_of("CartPole", model)
            run_approximator.run(folder, "CartPole", model, seed, settings, steps=60, episodes=1)
    compare_approximators.run(tmp_path, **folders)
    results = tmp_path / "public" / "approximators"
    summary = pl.read_csv(results / "summary.csv")
    assert summary["model"].to_list() == ["linear", "tree", "sklearn.linear_model.Ridge"]
    assert summary["failures"].to_list() == summary["seeds"].to_list() == [2, 2, 2]
    pictures = list((results / "figures").glob("*.svg"))
    assert len(pictures) == 7
    assert all("A short run" in picture.read_text(encoding="utf-8") for picture in pictures)
    assert "angle·spin" in (results / "equations.txt").read_text(encoding="utf-8")

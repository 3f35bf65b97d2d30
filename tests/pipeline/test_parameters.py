"""params.yaml, the config files and their manual."""

from pathlib import Path

import pytest

from lookahead.errors import InputError
from lookahead.pipeline.manual import manual
from lookahead.pipeline.params import read_settings, results_folder
from lookahead.settings import Settings
from tests.pipeline.studies import CHECKOUT

PARAMS = CHECKOUT / "params.yaml"


def test_the_manual_matches_the_schema():
    assert (CHECKOUT / "docs/parameters.md").read_text() == manual(), "Run `make docs`."


def test_the_manual_explains_every_key():
    assert [row for row in manual().splitlines() if row.endswith("|  |")] == []


def test_params_yaml_states_the_defaults_and_asks_for_the_example():
    assert read_settings([PARAMS]) == Settings(example={"kind": "prerequisite"})


def test_the_thesis_config_has_the_thesis_sixty_runs():
    settings = read_settings([PARAMS, CHECKOUT / "workflow/configs/thesis.yaml"])
    thesis = settings.thesis
    grid = [thesis.horizons, thesis.learning_rates, thesis.alphas, settings.seeds]
    assert grid == [[10, 20], [3e-4, 3e-3], [1.3, 1.7, 2.5], [11, 12, 13, 110, 120]]
    assert (settings.pupil_models.kt.width, thesis.task1.steps) == (154, 300_000)


@pytest.mark.parametrize("spelling", ["1e-5", "1e-05", "0.00001", 1e-5])
def test_a_number_is_the_same_however_it_is_spelt(spelling):
    settings = read_settings([PARAMS], {"thesis": {"learning_rates": [spelling]}})
    assert settings.thesis.learning_rates == [1e-5]


def test_a_choice_may_be_in_any_case_but_a_skill_keeps_its_own():
    given = {"device": "CPU", "example": {"kind": "Chain"}, "target_skill": "Adding"}
    settings = read_settings([], given)
    assert (settings.device, settings.example.kind) == ("cpu", "chain")
    assert settings.target_skill == "Adding"


def test_a_skill_that_looks_like_a_number_stays_text(tmp_path):
    (tmp_path / "params.yaml").write_text("target_skill: 007")
    assert read_settings([tmp_path / "params.yaml"]).target_skill == "007"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("horizon: [1]", 'Did you mean "horizons"'),
        ("seeds: []", "seeds"),
        ("seeds: [1", "not valid YAML"),
        ("seeds: [1]\nseeds: [2]", "duplicate key"),
        ("- seeds", "key: value"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"(?s)params\.yaml.*{cause}"):
        read_settings([tmp_path / "params.yaml"])


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        ([], "results"),
        (["params.yaml"], "results"),
        (["workflow/configs/thesis.yaml"], "results/thesis"),
        (["figures.yaml"], "results/figures-config"),
    ],
)
def test_a_config_file_has_results_of_its_own(files, folder):
    assert results_folder([Path(file) for file in files]) == Path(folder)

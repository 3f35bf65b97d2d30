"""DVC and Snakemake on one study, with a folder as the remote."""

import json

import pytest

from tests.pipeline.studies import FIGURES, ran
from tests.pipeline.test_reruns import TASK2_AND_BELOW

pytestmark = pytest.mark.pipeline


def test_git_holds_nothing_about_pupils(finished):
    tracked = finished.run("git", "ls-files", "data", "results", "logs", ".dvc", ".snakemake")
    assert tracked.split() == [".dvc/.gitignore", ".dvc/config", "data/README.md", "data/raw.dvc"]


def test_a_clone_pulls_logs_and_results_and_reruns_only_what_then_changes(clone, finished):
    clone.run("dvc", "pull")
    assert clone.results() == finished.results()
    for log in ("data/raw/north.csv", "data/raw/south.csv"):
        assert (clone / log).read_bytes() == (finished / log).read_bytes()
    assert "Nothing to be done" in clone.run(*FIGURES)
    clone.run("dvc", "status", "--quiet")

    clone.set("thesis.task2.sessions", 19)
    clone.run("dvc", "status", "--quiet", fails=True)
    assert clone.planned() == TASK2_AND_BELOW
    clone.set("seeds", [11])
    assert clone.planned() > TASK2_AND_BELOW
    (clone / "data/raw/south.csv").unlink()
    assert clone.planned() == {job for job in finished.jobs() if "seed12" not in job}


def test_a_clone_without_its_logs_does_not_turn_to_the_example(clone):
    for command in (FIGURES, ("dvc", "repro")):
        assert "dvc.lock records real logs" in clone.run(*command, fails=True)
    assert clone.run("git", "status", "--short") == ""


def test_after_snakemake_dvc_recomputes_nothing(study):
    (study / "dvc.lock").unlink()
    terminal = study.run("dvc", "repro")
    assert "Nothing to be done" in terminal
    assert not ran(terminal)


def test_an_experiment_reruns_its_dependants_and_the_older_commit_reruns_nothing(study):
    before = study.results()
    new = study / "data/raw/README.md"
    new.write_text("Added since DVC last looked, and not to be deleted by it.")
    assert ran(study.run("dvc", "exp", "run", "-S", "thesis.task2.sessions=3")) == TASK2_AND_BELOW
    assert new.exists()
    assert study.results() != before
    assert study.planned() == set()

    study.commit()
    study.run("git", "checkout", "HEAD~")
    study.run("dvc", "checkout")
    assert "Nothing to be done" in study.run(*FIGURES)
    assert study.results() == before


def test_dvc_shows_the_metrics_and_plots(study):
    shown = json.loads(study.run("dvc", "metrics", "show", "--json"))
    metrics = shown[""]["data"]["results/metrics.json"]["data"]
    assert metrics["logs"]["pupils"] == 500
    assert "outcome" in metrics["verdict"]

    plots = json.loads(study.run("dvc", "plots", "show", "--json"))
    assert "errors" not in plots
    for table, column in [("gain_by_horizon", "gain"), ("calibration", "share_correct")]:
        (plot,) = plots["data"][f"results/tables/{table}.csv"]
        assert column in plot["content"]["data"]["values"][0]

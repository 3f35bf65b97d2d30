"""What reruns after a change: all that depends on it, and nothing else."""

import os
import signal
import time

import pytest

from tests.pipeline.studies import FIGURES, copy_of_checkout, ran

pytestmark = pytest.mark.pipeline

TASK2_AND_BELOW = {"thesis/task2", "thesis/results", "report"}


def of_seeds(jobs):
    return {job for job in jobs if "seed" in job}


def models(jobs):
    return {job for job in jobs if job.split("/")[0] in ("kt", "dkt", "logistic", "bkt")}


def test_a_changed_key_reruns_only_its_dependants(study):
    study.set("thesis.task2.sessions", 19)
    assert study.planned() == TASK2_AND_BELOW


def test_settings_that_mean_the_same_rerun_nothing(study):
    study.set("seeds", [12, 11])
    assert study.planned("--config", "thesis={learning_rates: [3e-3]}") == set()


def test_an_added_seed_trains_only_that_seed(study):
    study.set("seeds", [11, 12, 13])
    planned = study.planned()
    trained = {job.replace("seed11", "seed13") for job in study.jobs() if "seed11" in job}
    assert of_seeds(planned) == trained != set()
    assert not models(planned)


def test_a_removed_seed_reruns_statistics_which_no_longer_read_its_files(study):
    study.set("seeds", [11])
    planned = study.planned()
    assert planned >= TASK2_AND_BELOW
    assert not of_seeds(planned) | models(planned)
    assert "seed12" not in study.run(*FIGURES, "--dry-run")


def test_an_edited_module_reruns_only_the_stages_that_use_it(finished, tmp_path):
    code = copy_of_checkout(tmp_path / "checkout") / "src"
    study = finished.copy(tmp_path / "study", PYTHONPATH=str(code))
    for module in ("stages/thesis_task2.py", "control/gridworlds.py", "commands/check.py"):
        with (code / "lookahead" / module).open("a") as source:
            source.write("EDITED = True\n")
    assert study.planned() == TASK2_AND_BELOW

    with (code / "lookahead/agents/td3bc.py").open("a") as source:
        source.write("EDITED = True\n")
    planned = study.planned()
    assert planned >= {job for job in of_seeds(study.jobs()) if job.startswith("thesis/")}
    assert not models(planned)


def test_a_touched_log_reruns_nothing(study):
    (study / "data/raw/north.csv").touch()
    assert "Nothing to be done" in study.run(*FIGURES)


def test_changed_bytes_of_the_same_size_and_age_rerun_everything(study):
    assert study.planned() == set()  # So that the log's hash is remembered.
    log = study / "data/raw/north.csv"
    before = log.stat()
    head, first, second, rest = log.read_text().split("\n", 3)
    log.write_text("\n".join([head, second, first, rest]))
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert study.planned() == study.jobs()


def test_a_deleted_log_reruns_everything(study):
    (study / "data/raw/south.csv").unlink()
    assert study.planned() == study.jobs()


@pytest.mark.parametrize("damage", [os.remove, lambda file: file.write_bytes(b"?")])
def test_a_damaged_agent_reruns_that_seed_and_below(study, damage):
    (job,) = (job for job in study.jobs() if job.startswith("thesis/rl") and "seed12" in job)
    damage(next((study / "results/work/sequencing" / job).glob("*.safetensors")))
    planned = study.planned()
    assert planned >= TASK2_AND_BELOW
    assert {job for job in of_seeds(planned) if job.startswith("thesis/")} == {job}
    assert not models(planned)


def test_a_deleted_figure_is_drawn_again(study):
    next((study / "results/figures").glob("*.png")).unlink()
    assert study.planned() == {"report"}


def test_snakemake_alone_means_the_figures(study):
    (study / "results/metrics.json").unlink()
    assert "rule publish" in study.run("snakemake", "--dry-run")


def test_a_killed_run_resumes_to_the_same_results(study):
    before = study.results()
    next((study / "results/work/sequencing/thesis/task2").glob("*.stamp")).unlink()
    first = study.start(*FIGURES)
    while not (study / "results/.scratch/sequencing/thesis/task2/out").exists():
        assert first.poll() is None, first.stdout.read()
        time.sleep(0.01)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        assert "Another run is using this study" in study.run(*FIGURES, fails=True)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()

    assert ran(study.run(*FIGURES)) == TASK2_AND_BELOW
    assert study.results() == before

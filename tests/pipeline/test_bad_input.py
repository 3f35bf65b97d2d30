"""Bad input stops a run before training, says why, and leaves earlier results as they were."""

import shutil

import polars as pl
import pytest

from tests.pipeline.studies import FIGURES, Study, ran

pytestmark = pytest.mark.pipeline


def rewrite_logs(study, change):
    for log in (study / "data/raw").iterdir():
        change(pl.read_csv(log, infer_schema=False)).write_csv(log)


def unknown_parameter(study):
    study.set("horizon", [3])


def missing_column(study):
    rewrite_logs(study, lambda log: log.drop("correct"))


def empty_log(study):
    rewrite_logs(study, lambda log: log.clear())


def unknown_target_skill(study):
    study.set("target_skill", "juggling")
    study.set("pupil_models.kt.width", 5)  # So that there is a fit to hold back.


def too_few_pupils(study):
    rewrite_logs(study, lambda log: log.filter(pl.col("pupil") == pl.col("pupil").first()))


def logs_gone(study):
    shutil.rmtree(study / "data/raw")
    (study / "dvc.lock").unlink()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (unknown_parameter, '"horizon" is not a parameter. Did you mean "horizons"?'),
        (missing_column, "correct"),
        (empty_log, "no answers"),
        (unknown_target_skill, 'no skill "juggling"'),
        (too_few_pupils, "too few pupils"),
        (logs_gone, "was made from real logs"),
    ],
)
def test_bad_input_stops_the_run(study, spoil, cause):
    before, jobs = study.results(), study.jobs()
    spoil(study)
    terminal = study.run(*FIGURES, fails=True)
    assert cause in "\n".join(terminal.splitlines()[-6:])
    assert "Traceback" not in terminal
    assert not ran(terminal)
    assert (study.results(), study.jobs()) == (before, jobs)


def test_a_study_without_logs_or_example_asks_for_logs(tmp_path):
    study = Study(tmp_path)
    study.run("lookahead", "init")
    assert "data/raw holds no log" in study.run(*FIGURES, fails=True)

"""The same study on a small machine and on a cluster."""

import os
import shutil
import time
from contextlib import suppress

import psutil
import pytest

from tests.pipeline.studies import FIGURES, TEST_CONFIG, copy_of_checkout, new_study

pytestmark = pytest.mark.pipeline

one_cpu = pytest.mark.skipif(not shutil.which("taskset"), reason="needs Linux's taskset")


def on_one_cpu(*command):
    return "taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *command


def jobs_under(process):
    commands = set()
    with suppress(psutil.Error):
        commands = {tuple(child.cmdline()) for child in psutil.Process(process.pid).children(True)}
    return sum("lookahead.stages" in command for command in commands)


@one_cpu
def test_32_cores_on_one_cpu_run_one_job_at_a_time_and_dvc_takes_the_results(tmp_path):
    checkout = copy_of_checkout(tmp_path / "checkout")
    shutil.copy(TEST_CONFIG, checkout / "params.yaml")
    run = checkout.start(*on_one_cpu("snakemake", "--cores", "32", "results/approximators"))
    most = 0
    while run.poll() is None:
        most = max(most, jobs_under(run))
        time.sleep(0.2)
    terminal, _ = run.communicate()
    assert (run.returncode, most) == (0, 1), terminal
    assert len(terminal.splitlines()) < 20, "Snakemake's blocks should stay off the terminal."

    checkout.run("git", "init")
    assert "Nothing to be done" in checkout.run("dvc", "repro", "approximators")


@one_cpu
def test_a_job_gets_no_more_threads_than_there_are_cpus(tmp_path):
    study = new_study(tmp_path / "study")
    plan = study.run(*on_one_cpu(*FIGURES, "--dry-run", "--printshellcmds"))
    threads = {line.split()[-1] for line in plan.splitlines() if "-m lookahead.stages" in line}
    assert threads == {"1"}


def test_a_cluster_gives_the_same_metrics(finished, tmp_path):
    """The Slurm profile, with a shell in Slurm's place. scripts/slurm-proof.sh uses a real one."""
    study = new_study(tmp_path / "study")
    submit = tmp_path / "submit"
    submit.write_text(f'#!/bin/sh\nsh "$1" >>"{tmp_path}/nodes.txt" 2>&1 &\necho $!\n')
    submit.chmod(0o755)
    study.run(
        *FIGURES,
        *("--workflow-profile", "slurm", "--jobs", "3", "--seconds-between-status-checks", "1"),
        *("--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit),
    )
    assert "sequencing/answers: done" in (tmp_path / "nodes.txt").read_text()
    metrics = "results/metrics.json"
    assert (study / metrics).read_text() == (finished / metrics).read_text()

"""A tiny study that tests drive from the command line, as a user would."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from filelock import FileLock
from ruamel.yaml import YAML

from lookahead.pipeline.params import read_settings
from lookahead.schools.kinds import example_answers

CHECKOUT = Path(__file__).parents[2]
TEST_CONFIG = CHECKOUT / "workflow/configs/test.yaml"
FIGURES = ("snakemake", "results/figures", "--cores", "32")
UNPUBLISHED = ("work", ".scratch")


@dataclass(frozen=True)
class Study:
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)

    def __truediv__(self, name):
        return self.folder / name

    def start(self, *command):
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "DVC_SITE_CACHE_DIR": str(self.folder.parent / "dvc-site-cache"),
            **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "test@example.org" for role in ("AUTHOR", "COMMITTER")},
        }
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *command, fails=False):
        """What the command showed on the terminal."""
        process = self.start(*command)
        terminal, _ = process.communicate()
        assert (process.returncode != 0) == fails, terminal
        return terminal

    def planned(self, *options):
        """The jobs that a run would start."""
        terminal = self.run(*FIGURES, "--dry-run", *options)
        jobs = set(re.findall(r"output: results/work/sequencing/(\S+)/\w+\.stamp", terminal))
        assert jobs or "Nothing to be done" in terminal, terminal
        return jobs

    def jobs(self):
        work = self / "results/work/sequencing"
        return {stamp.parent.relative_to(work).as_posix() for stamp in work.rglob("*.stamp")}

    def results(self):
        """The bytes of all that is published."""
        files = filter(Path.is_file, (self / "results").rglob("*"))
        named = {file.relative_to(self / "results"): file for file in files}
        return {n: f.read_bytes() for n, f in named.items() if n.parts[0] not in UNPUBLISHED}

    def set(self, key, value):
        yaml = YAML(typ="safe")
        params = section = yaml.load(self / "params.yaml")
        *path, last = key.split(".")
        for name in path:
            section = section[name]
        section[last] = value
        yaml.dump(params, self / "params.yaml")

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", "Record the study")

    def copy(self, folder, **variables):
        return Study(shutil.copytree(self.folder, folder), variables)


def ran(terminal):
    """The jobs that a run finished."""
    return set(re.findall(r"(?m)^sequencing/(\S+): done in", terminal))


def copy_of_checkout(folder):
    listing = Study(CHECKOUT).run("git", "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listing.splitlines():
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    return Study(folder)


def new_study(folder):
    """The test config's settings, with two seeds, on logs in data/raw. Nothing has run."""
    Study(folder.parent).run("lookahead", "init", folder, "--example", "prerequisite")
    study = Study(folder)
    settings = read_settings([study / "params.yaml", TEST_CONFIG], {"seeds": [11, 12]})
    YAML(typ="safe").dump(settings.model_dump(mode="json"), study / "params.yaml")
    answers = example_answers(settings.example)
    first = pl.col("pupil").is_in(answers["pupil"].unique(maintain_order=True)[::2].to_list())
    answers.filter(first).write_csv(study / "data/raw/north.csv")
    answers.filter(~first).write_csv(study / "data/raw/south.csv")
    return study


def finished_study(tmp_path_factory):
    """Run by `dvc repro`, committed and pushed, once for all of pytest's workers. Only copy it."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    with FileLock(root / "finished.lock"):
        if not (root / "finished").exists():
            study = new_study(root / "finished")
            study.run("dvc", "remote", "add", "--default", "folder", root / "remote")
            (root / "terminal.txt").write_text(study.run("dvc", "repro"))
            study.commit()
            study.run("dvc", "push")
    assert (root / "remote").exists(), "The tiny study failed: see the first error."
    return Study(root / "finished")

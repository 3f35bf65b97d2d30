"""The words that rules are written in, and how they decide what must run.

A job's key is a hash of its parameters, its code, its given files and its upstream keys. Its one
Snakemake output is a stamp named after that key, so every change appears as a missing file. A
stage is called with its rule's inputs, params and wildcards and with nothing else, so it cannot
use a setting that its key leaves out.
"""

import atexit
import os
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_jsonable_python
from snakemake.io import ancient

from lookahead.errors import InputError
from lookahead.pipeline.hashes import RememberedHashes, hash_code, hash_value
from lookahead.pipeline.job import FAILURES, STATE, Job
from lookahead.pipeline.terminal import shorten_terminal

RUN = f"{shlex.quote(sys.executable)} -m lookahead.stages {{output:q}} {{log:q}} {{threads}}"
ONE_MTIME = 1_000_000_000  # Stamps say what is current; their age must say nothing.

Wildcards = dict[str, str]


@dataclass(frozen=True)
class Made:
    """An input that other jobs make. A stage gets their folder, or a list of them."""

    graph: Graph
    rule: str
    wildcards: dict[str, Any]
    only_if: bool | None

    def jobs(self, inherited: Wildcards) -> list[Job]:
        if self.only_if is False:
            return []
        wanted = {**inherited, **self.wildcards}
        names = sorted(self.graph.workflow.get_rule(self.rule).wildcard_names - {"key"})
        choices = [wanted[n] if isinstance(wanted[n], list) else [wanted[n]] for n in names]
        return [
            self.graph.job(self.rule, dict(zip(names, map(str, values), strict=True)))
            for values in product(*choices)
        ]

    def argument(self, inherited: Wildcards) -> str | list[str]:
        folders = [str(job.folder) for job in self.jobs(inherited)]
        several = any(isinstance(value, list) for value in self.wildcards.values())
        return folders if several or self.only_if is not None else folders[0]

    def __call__(self, wildcards: Any) -> list[str]:
        return [str(job.stamp) for job in self.jobs(dict(wildcards.items()))]


@dataclass(frozen=True)
class Given:
    """Files that the user gives, keyed by name and bytes. A stage gets a list of paths."""

    paths: list[Path]

    def __call__(self, wildcards: Any) -> list[str]:
        return []  # Their hashes are in the key; Snakemake would only add their mtimes.


def given(paths: Iterable[Path | None]) -> Given:
    return Given([path for path in paths if path is not None])


def checked(check: Callable[[], None]) -> Callable[[Any], list[str]]:
    """An input that stops the run before any job starts, if `check` raises an InputError."""

    def inputs(wildcards: Any) -> list[str]:
        try:
            check()
        except InputError as error:
            sys.exit(str(error))
        return []

    return inputs


class Graph:
    def __init__(self, workflow: Any, results: Path) -> None:
        self.workflow, self.results = workflow, results
        self._jobs: dict[str, Job] = {}
        STATE.mkdir(parents=True, exist_ok=True)
        self._hashes = RememberedHashes(STATE / "hashes.json")
        # A cluster's nodes parse the rules again, but only the process that plans may tidy up.
        if workflow.is_main_process:
            self._lock = _lock_study()
            FAILURES.unlink(missing_ok=True)
            atexit.register(self._hashes.save)
            shorten_terminal(workflow)

    def stamp(self, name: str) -> str:
        """The output of a rule whose jobs keep their files in results/work/`name`."""
        return f"{self.results}/work/{name}/{{key,[0-9a-f]+}}.stamp"

    def log_file(self, name: str) -> str:
        return f"{Path('logs', *self.results.parts[1:])}/{name}/{{key}}.log"

    def made(self, rule: str, only_if: bool | None = None, **wildcards: Any) -> Made:
        """Wildcards that are not named are the reading job's own; lists give every combination.

        With `only_if`, the stage gets a list, which is empty if the condition is false.
        """
        return Made(self, rule, wildcards, only_if)

    def after(self, rule: str, check: Made) -> Callable[[Any], list[str]]:
        """An input that holds `rule` back until `check` has passed, without joining its key."""

        def inputs(wildcards: Any) -> list[str]:
            own = self.made(rule)(wildcards)[0]
            return [] if Path(own).exists() else [ancient(stamp) for stamp in check(wildcards)]

        return inputs

    def print_ending(self) -> None:
        """The last words of the jobs that this run asked for, and where to read on."""
        for job in self._jobs.values():
            if job.stamp.exists() and (ending := job.folder / "ending.txt").exists():
                *lines, page = ending.read_text(encoding="utf-8").splitlines()
                print("", *lines, f"Report: {self.results / page}", sep="\n", file=sys.stderr)

    def job(self, rule: str, wildcards: Wildcards) -> Job:
        output = str(self.workflow.get_rule(rule).output[0])
        name = output.removeprefix(f"{self.results}/work/").rpartition("/")[0].format(**wildcards)
        if name not in self._jobs:
            self._jobs[name] = job = self._plan(self.workflow.get_rule(rule), name, wildcards)
            if self.workflow.is_main_process:
                self._settle(job)
        return self._jobs[name]

    def _plan(self, rule: Any, name: str, wildcards: Wildcards) -> Job:
        arguments: dict[str, Any] = dict(wildcards)
        for argument, value in rule.params.items():
            value = value(SimpleNamespace(**wildcards)) if callable(value) else value
            arguments[argument] = to_jsonable_python(value)
        upstream: list[str] = []
        files: dict[str, str | None] = {}
        for argument, entry in rule.input.items():
            source = getattr(entry, "_file", entry)
            if isinstance(source, Made):
                arguments[argument] = source.argument(wildcards)
                upstream += [str(job.stamp) for job in source.jobs(wildcards)]
            elif isinstance(source, Given):
                arguments[argument] = [str(path) for path in source.paths]
                files |= {str(path): self._hashes.of(path) for path in source.paths}
        for missing in (path for path, digest in files.items() if digest is None):
            sys.exit(f"{missing}: there is no such file.")
        stage = f"lookahead.stages.{rule.name}"
        key = hash_value([name, hash_code(stage), arguments, files, upstream])
        return Job(stage, name, key, str(self.results), arguments, upstream)

    def _settle(self, job: Job) -> None:
        job.save()
        if job.is_current(self._hashes):
            os.utime(job.stamp, (ONE_MTIME, ONE_MTIME))
        else:
            job.stamp.unlink(missing_ok=True)


def _lock_study() -> FileLock:
    """Unlike Snakemake's own lock, this one dies with the process, so a killed run can resume."""
    lock = FileLock(STATE / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("Another run is using this study. Wait for it, or stop it.") from None
    return lock

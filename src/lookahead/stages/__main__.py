"""Run one job: python -m lookahead.stages STAMP LOG THREADS."""

import inspect
import logging
import os
import resource
import shutil
import sys
import time
from importlib import import_module
from pathlib import Path

from filelock import FileLock
from pydantic import validate_call

from lookahead.errors import InputError
from lookahead.pipeline.job import FAILURES, Job

THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA")
RSS_UNITS_IN_A_MB = 2**20 if sys.platform == "darwin" else 2**10

logger = logging.getLogger("lookahead")


def run(job: Job) -> None:
    """Call the stage's `run(out, ...)` on a scratch folder, then move what it wrote into place."""
    out, checkpoints = job.scratch / "out", job.scratch / f"checkpoints-{job.key}"
    for leftover in job.scratch.glob("*/"):
        if leftover != checkpoints:
            shutil.rmtree(leftover)
    out.mkdir()
    checkpoints.mkdir(exist_ok=True)
    stage = import_module(job.stage).run
    resumes = "checkpoints" in inspect.signature(stage).parameters
    validate_call(stage)(out, **job.arguments, **({"checkpoints": checkpoints} if resumes else {}))
    job.deliver(out)
    shutil.rmtree(checkpoints)


def main(stamp: str, log_file: str, threads: str) -> int:
    started = time.monotonic()
    os.environ.update({f"{library}_NUM_THREADS": threads for library in THREAD_LIMITS})
    os.environ["POLARS_MAX_THREADS"] = threads
    job = Job.load(Path(stamp))
    logging.basicConfig(
        format=f"{job.name}: %(message)s",
        handlers=[logging.StreamHandler(), logging.FileHandler(log_file, "w", "utf-8")],
    )
    logger.setLevel(logging.INFO)
    job.scratch.mkdir(parents=True, exist_ok=True)
    try:
        # The same job of a killed run may still be going: wait for it, and take its result.
        with FileLock(job.scratch / "lock"):
            if not job.stamp.exists():
                run(job)
    except Exception as error:
        expected = isinstance(error, InputError)
        logger.error(error, exc_info=not expected)
        with FAILURES.open("a", encoding="utf-8") as failures:
            print(error if expected else f"{job.name}: {error!r}. See {log_file}.", file=failures)
        return 1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_UNITS_IN_A_MB
    logger.info(f"done in {time.monotonic() - started:.1f} s and {peak:.0f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

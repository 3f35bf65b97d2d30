"""Time and peak memory of reading a large log, beside Polars just reading and sorting it.

python -m benchmarks.reading --answers 53000000
"""

import argparse
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from lookahead.logs.reading import read
from lookahead.logs.settings import LogSettings

PUPILS, EXERCISES, SKILLS = 500_000, 190_000, 1_000
ROWS_AT_ONCE = 1_000_000
START = 1_700_000_000
YEAR = 365 * 86_400


def write_log(file: Path, answers: int) -> None:
    """Rows in no order, and times as text: the hard case for both readers."""
    rng = np.random.default_rng(0)
    with file.open("wb") as stream:
        for done in range(0, answers, ROWS_AT_ONCE):
            rows = min(ROWS_AT_ONCE, answers - done)
            exercise = rng.integers(EXERCISES, size=rows)
            seconds = pl.Series(START + rng.integers(YEAR, size=rows))
            table = {
                "user_id": rng.integers(PUPILS, size=rows),
                "item_id": exercise,
                "skill_id": exercise % SKILLS,
                "correct": rng.integers(2, size=rows),
                "timestamp": pl.from_epoch(seconds),
            }
            pl.DataFrame(table).write_csv(stream, include_header=not done, datetime_format="%F %T")


def with_polars(file: Path) -> pl.DataFrame:
    return pl.read_csv(file, try_parse_dates=True).sort("user_id", "timestamp", maintain_order=True)


def with_lookahead(file: Path) -> pl.DataFrame:
    return read([file], LogSettings()).answers


READERS = {"polars": with_polars, "lookahead": with_lookahead}


def measure(reader: str, file: Path) -> dict[str, float]:
    started, started_cpu = time.perf_counter(), time.process_time()
    rows = len(READERS[reader](file))
    return {
        "rows": rows,
        "seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(time.process_time() - started_cpu, 1),
        "peak_gib": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, 2),  # Linux.
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=53_000_000)
    answers = parser.parse_args().answers
    # A process for each reader, so that each peak is its own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, pool:
        file = Path(folder, "answers.csv")
        write_log(file, answers)
        results = {reader: pool.submit(measure, reader, file).result() for reader in READERS}
        print(json.dumps({"file_gib": round(file.stat().st_size / 2**30, 2), **results}))


if __name__ == "__main__":
    main()

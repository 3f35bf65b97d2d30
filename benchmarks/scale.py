"""Each stage's seconds and peak megabytes in whole studies of large schools.

python -m benchmarks.scale FOLDER [SCHOOL ...]. A study that FOLDER already has is only read.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from lookahead.commands.init import init

THESIS = {"answers": 1060, "skills": 81, "exercises": 190_000}
SCHOOLS = {
    "0.5M": THESIS | {"pupils": 472},
    "5M": THESIS | {"pupils": 4717},
    "53M": THESIS | {"pupils": 50_000},
    "2000-skills": {"answers": 100, "skills": 2000, "exercises": 20_000, "pupils": 5000},
}
# The thesis's widths, with one seed, one grid point and few steps.
CUT_DOWN = {
    "seeds": [11],
    "pupil_models": {
        "kt": {"width": 154, "epochs": 2},
        **{family: {"epochs": 2} for family in ("dkt", "logistic", "bkt")},
    },
    "comparison": {"refits": 2},
    "thesis": {
        "horizons": [20],
        "agent": {"hidden": 256},
        "task1": {"steps": 500, "evaluate_every": 500, "episodes": 5},
        "task2": {"sessions": 1000},
    },
}


def measure(study: Path, school: dict[str, int], cores: int) -> pl.DataFrame:
    if not study.exists():
        init(study)
    params = CUT_DOWN | {"example": school | {"kind": "prerequisite"}}
    (study / "params.yaml").write_text(json.dumps(params))
    subprocess.run([sys.executable, "-m", "snakemake", f"--cores={cores}"], cwd=study, check=True)
    logs = sorted(study.glob("logs/**/*.log"), key=lambda log: log.stat().st_mtime)
    lines = "".join(log.read_text() for log in logs)
    jobs = re.findall(r"sequencing/(\S+): done in ([\d.]+) s and (\d+) MB", lines)
    table = pl.DataFrame(jobs, ["job", "seconds", "megabytes"], orient="row")
    return table.unique("job", keep="last").cast({"seconds": float, "megabytes": int})


def main(
    folder: Path, schools: Annotated[list[str] | None, typer.Argument()] = None, cores: int = 1
) -> None:
    stage = pl.col("job").str.replace(r"/(teach|train|judge|rate.*|seed\d+)$", "").alias("stage")
    for name in schools or SCHOOLS:
        jobs = measure(folder / name, SCHOOLS[name], cores)
        stages = jobs.group_by(stage).agg(pl.sum("seconds"), pl.max("megabytes")).sort("stage")
        print(name, stages.write_csv(float_precision=1), sep="\n")


if __name__ == "__main__":
    typer.run(main)

"""python -m benchmarks [NAME ...]: time every case, or the named ones, on one thread.

A case comes from any module here that has `cases() -> list[Case]`.
"""

import json
import os
import pkgutil
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from benchmarks.harness import Case, measure
from lookahead.errors import did_you_mean
from lookahead.stages.__main__ import THREAD_LIMITS


def find_cases() -> dict[str, Case]:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [import_module(f"benchmarks.{name}") for name in names if name != "__main__"]
    return {case.name: case for module in modules for case in getattr(module, "cases", list)()}


def main(
    names: Annotated[list[str] | None, typer.Argument(help="By default, every case.")] = None,
    out: Path = Path("results/benchmarks.json"),
) -> None:
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS})
    os.environ["POLARS_MAX_THREADS"] = "1"
    cases, console = find_cases(), Console()
    for name in set(names or ()) - set(cases):
        hint = did_you_mean(name, cases) or f" The cases are {', '.join(cases)}."
        raise typer.BadParameter(f'There is no case "{name}".{hint}')
    table, timings = Table("name", "ours (s)", "peer (s)", "ratio", "target"), []
    for case in map(cases.__getitem__, names or cases):
        with console.status(case.name):
            timing = measure(case)
        timings.append(asdict(timing))
        met = case.target is None or timing.ratio >= case.target
        target = f"{case.target or ''}{'' if met else ' (missed)'}"
        figures = [f"{n:.3g}" if n else "" for n in (timing.ours, timing.peer, timing.ratio)]
        table.add_row(case.name, *figures, target)
    console.print(table)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(json.dumps(timings, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)

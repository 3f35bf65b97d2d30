"""Write the figures, tables, metrics and report."""

import json
import shutil
from pathlib import Path
from typing import Any

import polars as pl

from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.world import load_world
from lookahead.report.sequencing_page import Study, publish
from lookahead.study.links import link_table


def run(
    out: Path,
    answers: Path,
    target: Path,
    scores: Path,
    logistic: Path,
    bkt: Path,
    comparison: Path,
    verdict: Path,
    thesis: list[Path],
    settings: dict[str, Any],
) -> None:
    public, catalogue = out / "public", Log.load(answers).catalogue
    for folder in thesis:
        for part in ("figures", "tables"):
            shutil.copytree(folder / part, public / part)
    files = {file.stem: file for folder in (scores, verdict) for file in folder.glob("*.parquet")}
    files["judges_health"] = comparison / "health.parquet"
    tables = {name: pl.read_parquet(file) for name, file in files.items()}
    ruling = _read(verdict / "verdict.json")
    study = Study(
        logs=_read(answers / "summary.json"),
        comparison=_read(comparison / "comparison.json"),
        ruling=ruling,
        thesis=_read(thesis[0] / "thesis.json") if thesis else {},
        settings=settings,
        tables=tables | {"prerequisites": link_table(load_world(logistic, bkt), catalogue.skills)},
        catalogue=catalogue,
        target=Target.load(target),
        sessions=pl.read_parquet(comparison / "sessions.parquet").filter(
            judge=ruling["shown_judge"]
        ),
        prior=pl.read_parquet(comparison / "starts.parquet")["prior"],
    )
    publish(study, public)
    (out / "ending.txt").write_text(_ending(study), encoding="utf-8")


def _read(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _ending(study: Study) -> str:
    """What the run prints last: the verdict, then the name of the page."""
    verdict, school = study.ruling["verdict"], " in a simulated school" * study.logs["simulated"]
    lines = [f"Verdict{school}: {verdict['outcome']}. {study.headline}."]
    if verdict["gain"] is not None:
        gain, low, high = (
            f"{100 * verdict[key]:z.1f}" for key in ("gain", "gain_low", "gain_high")
        )
        lines.append(f"Gain over the 80% rule: {gain} right answers in 100 ({low} to {high}).")
    return "\n".join([*lines, verdict["reason"], "report.html"])

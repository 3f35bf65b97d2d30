"""Write results/policy: the chosen policy if the verdict is `better`, and else the 80% rule."""

import json
import shutil
from pathlib import Path

from lookahead.agents.rules import USUAL_AIM
from lookahead.logs.log import Log
from lookahead.logs.settings import LogSettings
from lookahead.logs.target import Target
from lookahead.manifest import Manifest
from lookahead.study import names


def run(
    out: Path, answers: Path, target: Path, comparison: Path, verdict: Path, logs: LogSettings
) -> None:
    summary = json.loads((comparison / "comparison.json").read_bytes())
    ruling = json.loads((verdict / "verdict.json").read_bytes())["verdict"]
    catalogue, is_better = Log.load(answers).catalogue, ruling["outcome"] == "better"
    if set(catalogue.exercises) <= set(catalogue.skills):  # A history may not show this.
        logs = logs.model_copy(update={"retries": "keep"})
    manifest = Manifest(
        kind=ruling["exported"],
        horizon=ruling["horizon"] if is_better else 1,
        aim=summary["best_aim"] if is_better else USUAL_AIM,
        outcome=ruling["outcome"],
        session_length=summary["session_length"],
        target_skill=Target.load(target).name,
        simulated=json.loads((answers / "summary.json").read_bytes())["simulated"],
        logs=logs,
        catalogue=catalogue,
    )
    folder = out / "public" / "policy"
    shutil.copytree(comparison / ("chosen" if is_better else names.RULE), folder)
    manifest.save(folder)
    (folder / "README.txt").write_text(f"{manifest.description}\n", encoding="utf-8")

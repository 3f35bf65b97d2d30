"""Write results/policy: the winner, retrained, if the verdict is `better`; else the 80% rule."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from lookahead.agents.planner import Planner
from lookahead.agents.rules import USUAL_AIM
from lookahead.agents.settings import PlannerSettings
from lookahead.device import pick_device
from lookahead.logs.log import Log
from lookahead.logs.settings import LogSettings
from lookahead.logs.target import Target
from lookahead.manifest import Manifest
from lookahead.pupils.families import load_model
from lookahead.pupils.fits import pupils_of_fit
from lookahead.pupils.world import load_world
from lookahead.study import names
from lookahead.study.retraining import Retraining


def run(
    out: Path,
    answers: Path,
    target: Path,
    logistic: Path,
    bkt: Path,
    comparison: Path,
    verdict: Path,
    logs: LogSettings,
    planner: PlannerSettings,
    seed: int,
    session_length: int,
    most_answers: int,
    device: str,
) -> None:
    ruling = json.loads((verdict / "verdict.json").read_bytes())["verdict"]
    log, skill, kind = Log.load(answers), Target.load(target), ruling["exported"]
    folder, aim = out / "public" / "policy", USUAL_AIM
    shutil.copytree(comparison / (names.RULE if kind == names.RULE else "chosen"), folder)

    if kind in (names.BEST_RULE, names.PLANNER):
        tracker = load_model(comparison / names.RULE)
        pupils = pupils_of_fit(log, "train", most_answers)
        retraining = Retraining(pupils, tracker, skill, session_length)
        if kind == names.BEST_RULE:
            aim = retraining.aim()
        else:
            world = load_world(logistic, bkt)
            judged = replace(Planner.load(folder / "agent", world[0]), horizon=ruling["horizon"])
            final = retraining.planner(judged, world, planner, seed, pick_device(device))
            if final is not judged:
                tracker.save(folder)
                final.save(folder / "agent")

    if set(log.catalogue.exercises) <= set(log.catalogue.skills):  # A history may not show this.
        logs = logs.model_copy(update={"retries": "keep"})
    manifest = Manifest(
        kind=kind,
        horizon=1 if kind == names.RULE else ruling["horizon"],
        aim=aim,
        outcome=ruling["outcome"],
        session_length=session_length,
        target_skill=skill.name,
        simulated=json.loads((answers / "summary.json").read_bytes())["simulated"],
        logs=logs,
        catalogue=log.catalogue,
    )
    manifest.save(folder)
    (folder / "README.txt").write_text(f"{manifest.description}\n", encoding="utf-8")

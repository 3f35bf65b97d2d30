"""Train one seed's planner, for every horizon at once."""

from pathlib import Path

from lookahead.agents.settings import PlannerSettings
from lookahead.device import pick_device
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.fits import pupils_of_fit
from lookahead.pupils.world import load_world
from lookahead.study.planner_training import train_planner


def run(
    out: Path,
    answers: Path,
    target: Path,
    logistic: Path,
    bkt: Path,
    seed: int,
    planner: PlannerSettings,
    session_length: int,
    most_answers: int,
    device: str,
) -> None:
    log = pupils_of_fit(Log.load(answers), "teach", most_answers)
    task = load_world(logistic, bkt), Target.load(target), session_length
    train_planner(log, *task, planner, seed, pick_device(device)).save(out / "agent")

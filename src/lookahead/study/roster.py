"""The policies that meet in the comparison."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lookahead.agents.planner import Planner
from lookahead.agents.protocol import Agent
from lookahead.agents.rules import Interrupted, TargetFirst, chance_rule
from lookahead.agents.skill_view import SkillView
from lookahead.agents.wolpertinger import Wolpertinger
from lookahead.approximators.settings import Regressor
from lookahead.arrays import Floats, Ints, evenly
from lookahead.logs.log import Catalogue
from lookahead.logs.target import Target
from lookahead.pupils.kt import KT
from lookahead.pupils.protocol import PupilModel
from lookahead.study import names
from lookahead.study.choice import Contender
from lookahead.study.fitted_tutor import fit_tutor, imagine_runs, simplify
from lookahead.study.thesis_runs import MENDED

SHORTLIST = 1000
SMOOTHING = {"min_samples_leaf": 5}


def planners(folders: list[Path], model: PupilModel, horizons: list[int]) -> list[Contender]:
    stems = [folder / "agent" for folder in folders]
    trained = [Planner.load(stem, model) for stem in stems]
    # Horizon 1 is what "looking ahead" is measured against, and none outlasts the session.
    horizons = sorted({1, *(min(horizon, trained[0].horizon) for horizon in horizons)})
    return [
        Contender(
            names.planner(h), names.PLANNER, h, [replace(one, horizon=h) for one in trained], stems
        )
        for h in horizons
    ]


def thesis_agents(folder: Path, kt: KT, target: Ints) -> list[Contender]:
    contenders = []
    for place in sorted(folder.glob("*/"), key=lambda place: (place.name == MENDED, place.name)):
        stems = [file.with_suffix("") for file in sorted(place.glob("*.json"))]
        trained = [Wolpertinger.load(stem, kt) for stem in stems]
        horizon = trained[0].counts_down_from or int(place.name.removeprefix("rl"))
        agents = [one.as_tutor(target) for one in trained]
        contenders.append(Contender(place.name, place.name, horizon, agents, stems))
    return contenders


def shortlisted(contender: Contender, catalogue: Catalogue, target: Target) -> Contender:
    """Wolpertinger's cost grows with the catalogue, so until it wins it sees only a sample."""
    if contender.kind in (names.PLANNER, names.BEST_RULE):
        return contender
    everything = np.arange(len(catalogue.exercises))
    shortlist = np.union1d(evenly(everything, SHORTLIST), target.sample)
    return replace(contender, agents=[TargetFirst(one, shortlist) for one in contender.agents])


def fitted_tutors(
    view: SkillView,
    logged: Floats,
    regressors: list[Regressor],
    session_length: int,
    seeds: list[int],
) -> tuple[dict[str, list[Agent]], dict[str, Any] | None]:
    """Each regressor's tutors, and the questions of the first seed's tree if there is one."""
    tutors: dict[str, list[Agent]] = {regressor.name: [] for regressor in regressors}
    questions = None
    for seed in seeds if regressors else []:
        runs = imagine_runs(view, logged, session_length, np.random.default_rng(seed))
        for regressor in {regressor.name: regressor for regressor in regressors}.values():
            if regressor.name == names.TREE:
                regressor = Regressor(parameters=SMOOTHING | regressor.parameters)
            tutor = fit_tutor(view, runs, regressor, session_length, seed)
            if regressor.name == names.TREE:
                tutor, asked = simplify(tutor, runs.states)
                questions = questions or asked
            tutors[regressor.name].append(tutor.within_its_skills())
    return tutors, questions


def interruptions(agents: list[Agent], target: Ints, session_length: int) -> dict[str, list[Agent]]:
    """The same agents, with the 80% rule in their place for a quarter of the session."""
    quarter = max(1, session_length // 4)
    lasts = session_length - quarter, (session_length - quarter) // 2, 0
    return {
        name: [
            Interrupted(one, chance_rule(one.model, target), last + 1 + np.arange(quarter))
            for one in agents
        ]
        for name, last in zip(names.WITHOUT.values(), lasts, strict=True)
    }

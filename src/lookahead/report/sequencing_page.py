"""A finished study as its readers get it: figures, tables, metrics and the report."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from ruamel.yaml import YAML

from lookahead.logs.log import Catalogue
from lookahead.logs.target import Target
from lookahead.report import behaviour_figures, diagrams, labels, verdict_figures
from lookahead.report.model_figures import draw_calibration
from lookahead.report.page import write_page
from lookahead.report.style import save_figure, save_table
from lookahead.study import behaviour, findings, names

LIBRARIES = "tutor-lookahead", "torch", "numpy", "numba", "polars", "scikit-learn", "faiss-cpu"
COUNTS = "answers", "pupils", "exercises", "skills", "correct", "dropped"
HEADLINES = {
    "better": "A different choice of exercises should teach more",
    "no_detectable_difference": "No policy is detectably better than the 80% rule",
    "worse": "The new policy would teach less than the 80% rule",
    "not_enough_data": "These logs cannot say which policy teaches more",
}


@dataclass(frozen=True)
class Study:
    logs: dict[str, Any]
    comparison: dict[str, Any]
    ruling: dict[str, Any]
    thesis: dict[str, Any]  # Empty if that branch is off.
    settings: dict[str, Any]
    tables: dict[str, pl.DataFrame]
    catalogue: Catalogue
    target: Target
    sessions: pl.DataFrame  # Under the judge that is shown.
    prior: pl.Series

    @property
    def headline(self) -> str:
        verdict = self.ruling["verdict"]
        if verdict["lookahead_helps"]:
            return f"Looking {verdict['horizon']} exercises ahead should teach more"
        return HEADLINES[verdict["outcome"]]


def publish(study: Study, folder: Path) -> None:
    tables = study.tables | _behaviour_tables(study)
    for name, table in tables.items():
        save_table(table, folder / "tables" / f"{name}.csv")
    for name, figure in _figures(study, tables).items():
        save_figure(figure, folder / "figures" / name, study.logs["note"])
    metrics = {
        "logs": {key: study.logs[key] for key in COUNTS},
        "simulated": study.logs["simulated"],
        "target_skill": study.target.name,
        "pupil_models": tables["pupil_models"].rows_by_key("model", named=True, unique=True),
        "thesis": study.thesis,
        "verdict": study.ruling["verdict"],
    }
    (folder / "metrics.json").write_text(json.dumps(metrics, indent=1, allow_nan=False) + "\n")
    write_page(
        folder / "report.html",
        "sequencing_page.html",
        folder / "figures",
        study=study,
        tables=tables,
        labels=labels,
        settings=_as_yaml(study.settings),
        versions={"Python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
    )


def _behaviour_tables(study: Study) -> dict[str, pl.DataFrame]:
    steps = behaviour.served(study.sessions, study.catalogue, study.target)
    tables = {
        "habits": behaviour.habits(steps, study.target),
        "skills_by_step": behaviour.skills_by_step(steps),
        "example_sessions": behaviour.example_sessions(steps, study.prior),
    }
    if questions := study.comparison["questions"]:
        tables["readable_tree"] = diagrams.tree_table(questions, study.catalogue.skills)
    return tables


def _figures(study: Study, tables: dict[str, pl.DataFrame]) -> dict[str, Figure]:
    """Each is drawn from the table of its own name."""
    judge, chosen = study.ruling["shown_judge"], study.comparison["chosen"]["name"]
    healthy = [name for name, vote in study.ruling["votes"].items() if vote]
    colours = behaviour_figures.skill_colours(tables["skills_by_step"], study.target.name)
    kept = findings.share_kept(tables["policies_by_judge"].filter(judge=judge), names.TREE)
    drawings: dict[str, tuple[Any, ...]] = {
        "gain_by_horizon": (verdict_figures.draw_gain_by_horizon, judge, healthy),
        "policies_by_judge": (verdict_figures.draw_policies, healthy),
        "gain_by_prior_knowledge": (verdict_figures.draw_prior_knowledge, chosen),
        "parts_of_a_session": (verdict_figures.draw_parts, chosen),
        "skills_by_step": (behaviour_figures.draw_skills_by_step, colours),
        "example_sessions": (behaviour_figures.draw_example_sessions, colours),
        "prerequisites": (diagrams.draw_prerequisites, study.target.name),
        "readable_tree": (diagrams.draw_tree, kept),
        "calibration": (draw_calibration, tables["pupil_models"]),
    }
    return {
        name: draw(tables[name], *rest)
        for name, (draw, *rest) in drawings.items()
        if name in tables
    }


def _as_yaml(settings: dict[str, Any]) -> str:
    yaml, text = YAML(), StringIO()
    yaml.dump(settings, text)
    return text.getvalue()

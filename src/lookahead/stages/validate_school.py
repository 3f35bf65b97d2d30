"""Run a whole study on one simulated school, and set its verdict beside the truth."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from scipy.special import ndtr, ndtri

from lookahead.agents.rules import USUAL_AIM
from lookahead.pipeline.template import RULES, TEMPLATE
from lookahead.policy import Policy
from lookahead.pupils.families import family_in
from lookahead.schools.settings import ExampleSettings
from lookahead.study import names
from lookahead.study.intervals import CONFIDENCE
from lookahead.study.truth import new_intake


def run(
    out: Path,
    kind: str,
    pupils: int,
    seed: int,
    settings: dict[str, Any],
    new_pupils: int,
    studies: Path,
    code: str,
) -> None:
    """Studies are kept in `studies`, so that when `code` changes they redo only what they must."""
    example = ExampleSettings(
        **settings["example"] | {"kind": kind, "pupils": pupils, "seed": seed}
    )
    folder = studies / f"{kind}-{pupils}-{seed}"
    _study(folder, settings | {"example": example.model_dump(), "thesis": {"enabled": False}})
    work = folder / "results/work/sequencing"
    verdict = json.loads((work / "verdict/verdict.json").read_bytes())["verdict"]
    summary = json.loads((work / "comparison/comparison.json").read_bytes())
    exported = Policy.load(folder / "results/policy")

    def unexported(place: str, **about: Any) -> Policy:
        parts = work / "comparison" / place
        return Policy.of_parts(parts, family_in(parts), replace(exported.manifest, **about))

    chosen, rule = exported, exported
    if verdict["outcome"] == "better":
        rule = unexported(names.RULE, kind=names.RULE, aim=USUAL_AIM)
    else:
        winner = summary["chosen"]
        chosen = unexported(
            "chosen", kind=winner["kind"], horizon=winner["horizon"], aim=summary["best_aim"]
        )
    intake = new_intake(example, new_pupils, summary["session_length"])
    ours, theirs = (intake.level(intake.taught_by(policy)) for policy in (chosen, rule))
    gain = (ours - theirs).mean()
    oracle, insider = (
        (intake.level(intake.taught_by_oracle(sees_truth)) - theirs).mean()
        for sees_truth in (True, False)
    )

    power = None
    if verdict["outcome"] == "better" and verdict["pupils_per_arm"]:
        variance = sum(
            p.var() + (p * (1 - p)).mean() / summary["post_test"] for p in (ours, theirs)
        )
        power = ndtr(
            gain * (verdict["pupils_per_arm"] / variance) ** 0.5 - ndtri((1 + CONFIDENCE) / 2)
        )
    row = {"kind": kind, "pupils": pupils, "seed": seed} | verdict
    row |= {
        "true_gain": gain,
        "exported_gain": gain if chosen is exported else 0.0,
        "oracle_gain": oracle,
        "insider_gain": insider,
        "rule_rise": (theirs - intake.level(intake.states)).mean(),
        "power": power,
    }
    (out / "school.json").write_text(json.dumps(row, indent=1))


def _study(folder: Path, params: dict[str, Any]) -> None:
    shutil.copytree(TEMPLATE / "profiles/default", folder / "profiles/default", dirs_exist_ok=True)
    (folder / "params.yaml").write_text(json.dumps(params))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(RULES),
        "--cores",
        "1",
        "results/policy",
    ]
    with (folder / "run.log").open("w") as log:
        if subprocess.run(command, cwd=folder, stdout=log, stderr=log).returncode:
            raise RuntimeError(f"The study failed. See {log.name}")

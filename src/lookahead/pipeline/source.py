"""Whether a study reads real logs or its example. As a script: DVC's `prepare` stage."""

import json
import sys
from pathlib import Path

from ruamel.yaml import YAML

from lookahead.errors import InputError
from lookahead.logs.files import find_logs

RAW = Path("data/raw")
DVC_LOCK = Path("dvc.lock")


def why_logs_are_missed(results: Path) -> str | None:
    """With data/raw empty: the sign, if there is one, that this study had real logs."""
    for summary in (results / "metrics.json", results / "work/sequencing/answers/summary.json"):
        if summary.is_file() and not json.loads(summary.read_bytes()).get("simulated"):
            return f"{results} was made from real logs"
    stages = YAML(typ="safe").load(DVC_LOCK).get("stages", {}) if DVC_LOCK.is_file() else {}
    deps = [dep for stage in stages.values() for dep in stage.get("deps", [])]
    if any(dep["path"] == RAW.as_posix() and dep.get("nfiles") for dep in deps):
        return f"{DVC_LOCK} records real logs"
    return None


def require_logs_or_example(results: Path, example_allowed: bool) -> None:
    if find_logs(RAW):
        return
    if sign := why_logs_are_missed(results):
        raise InputError(
            f"{RAW} holds no log, but {sign}, and an example never replaces those. Put the logs "
            f"back, or run `git checkout {RAW}.dvc` and `dvc pull`. To start afresh, delete "
            f"{results} and {DVC_LOCK}."
        )
    if not example_allowed:
        raise InputError(
            f"{RAW} holds no log. Put your logs there, or try a simulated school by setting "
            "example.kind to prerequisite in params.yaml."
        )


if __name__ == "__main__":
    try:
        require_logs_or_example(Path("results"), example_allowed=True)
    except InputError as error:
        sys.exit(str(error))
    RAW.mkdir(parents=True, exist_ok=True)
    (RAW.parent / ".prepared").write_text("DVC has made the folder raw.\n")

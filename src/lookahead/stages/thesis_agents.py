"""Gather each name's winning agents as NAME/seedSEED."""

import shutil
from pathlib import Path

from lookahead.study.thesis_runs import Run, winners


def run(out: Path, trained: list[Path], mended: list[Path]) -> None:
    runs = {folder: Run.load(folder) for folder in trained + mended}
    chosen = winners(runs.values())
    for folder, record in runs.items():
        if record in chosen:
            (out / record.name).mkdir(exist_ok=True)
            for file in folder.glob("agent.*"):
                shutil.copyfile(file, out / record.name / f"seed{record.seed}{file.suffix}")

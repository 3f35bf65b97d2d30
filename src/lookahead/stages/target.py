"""Choose the skill to teach."""

import logging
from pathlib import Path

from lookahead.logs.log import Log
from lookahead.logs.target import choose_target


def run(out: Path, answers: Path, target_skill: str | None) -> None:
    target = choose_target(Log.load(answers).catalogue, target_skill)
    logging.getLogger(__name__).info(f'"{target.name}", with {len(target.exercises):,} exercises')
    target.save(out)

"""The mended agent's rewards and starts: the logistic model's view of the teaching pupils."""

from pathlib import Path

from lookahead.experience.rewards import gains, save_rewards
from lookahead.experience.transitions import teaching_sample
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.kt import KT
from lookahead.pupils.logistic import Logistic
from lookahead.simulator.starts import start_pool


def run(
    out: Path,
    answers: Path,
    target: Path,
    kt: Path,
    logistic: Path,
    transitions: int,
    warm_up: int | None,
) -> None:
    log, skill = teaching_sample(Log.load(answers), transitions), Target.load(target)
    model = Logistic.load(logistic)
    save_rewards(out, gains(model, log, skill.sample))
    start_pool(log, skill.exercises, warm_up, KT.load(kt), model).save(out)

"""Replay KT through the teaching pupils' answers, and reward each with its DASP."""

from pathlib import Path

from lookahead.experience.rewards import dasp, save_rewards
from lookahead.experience.transitions import Transitions, replay_states, teaching_sample
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.kt import KT


def run(out: Path, answers: Path, target: Path, kt: Path, transitions: int) -> None:
    log, model = teaching_sample(Log.load(answers), transitions), KT.load(kt)
    states = replay_states(model, log)
    save_rewards(out, dasp(model, log, states, Target.load(target).exercises))
    Transitions.of(log, states).save(out)

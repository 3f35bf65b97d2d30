"""All that is settled on the teaching pupils: who competes, and who is put forward."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lookahead.agents.cloning import clone_tutor
from lookahead.agents.protocol import Agent
from lookahead.agents.rules import AtRandom, chance_rule
from lookahead.agents.skill_view import SkillView, view_of
from lookahead.agents.support import find_support
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.plugins import load_plugin
from lookahead.pupils.readable import ReadableModel
from lookahead.study import names, roster
from lookahead.study.arena import open_arena
from lookahead.study.choice import ROUNDS, Contender, best_aim, choose
from lookahead.study.settings import ComparisonSettings

CHOOSING_SHARE = 0.4  # Of the comparison's starts, in each round.


@dataclass(frozen=True)
class Field:
    policies: dict[str, list[Agent]]
    chosen: Contender
    seed: int  # The place of the chosen contender's best seed.
    aim: float
    view: SkillView
    questions: dict[str, Any] | None

    @property
    def shown(self) -> dict[str, Agent]:
        """The policies whose sessions the report describes."""
        rivals = {name: self.policies[name][0] for name in (names.RULE, names.CLONE)}
        return {self.chosen.name: self.chosen.agents[self.seed]} | rivals

    def save(self, folder: Path) -> None:
        """The files of both policies that the verdict may export."""
        for place, name in {"chosen": self.chosen.name, names.RULE: names.RULE}.items():
            (folder / place).mkdir()
            model: Any = self.shown[name].model
            model.save(folder / place)
        for stem in self.chosen.stems[self.seed : self.seed + 1]:
            for file in stem.parent.glob(f"{stem.name}.*"):
                shutil.copyfile(file, folder / "chosen" / f"agent{file.suffix}")


def assemble(
    log: Log,
    target: Target,
    world: list[ReadableModel],
    tracker: ReadableModel,
    trained: list[Contender],
    settings: ComparisonSettings,
    session_length: int,
    seeds: list[int],
    least_answers: int,
) -> Field:
    """The rules follow pupils with `tracker`, which has seen more of them than `world` has."""
    starts = ROUNDS * max(1, round(CHOOSING_SHARE * settings.starts))
    arena, rng = open_arena(log, target.sample, starts, session_length), np.random.default_rng(0)
    aim = best_aim(arena, tracker, target.exercises, world)
    best_rule = chance_rule(tracker, target.exercises, aim)
    contenders = [Contender(names.BEST_RULE, names.BEST_RULE, 1, [best_rule], []), *trained]
    quicker = [roster.shortlisted(one, log.catalogue, target) for one in contenders]
    winner, seed = choose(arena, quicker, world)
    chosen = next(one for one in contenders if one.name == winner.name)

    view = view_of(world[0], find_support(log, world[0], target, least_answers))
    logged = open_arena(log, target.sample, settings.starts, session_length).states(world[0])
    tutors, questions = roster.fitted_tutors(
        view, logged, settings.approximators, session_length, seeds
    )
    policies: dict[str, list[Agent]] = {
        names.RULE: [chance_rule(tracker, target.exercises)],
        names.RANDOM: [AtRandom(tracker, rng)],
        names.CLONE: [clone_tutor(log, tracker, rng)],
        **{contender.name: contender.agents for contender in [*quicker, chosen]},
        **tutors,
        **roster.interruptions(chosen.agents, target.exercises, session_length),
    }
    for path in settings.policies:
        policies[path] = [load_plugin(path)(log, world[0], target, seed) for seed in seeds]
    return Field(policies, chosen, seed, aim, view, questions)

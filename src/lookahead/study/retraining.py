"""Once the judges have spoken, their pupils may teach the winner too."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch

from lookahead.agents.planner import Planner
from lookahead.agents.settings import PlannerSettings
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.pupils.readable import ReadableModel
from lookahead.study import names
from lookahead.study.arena import Arena, open_arena
from lookahead.study.choice import Contender, best_aim, choose
from lookahead.study.planner_training import train_planner

STARTS = 10_000  # At most: the choice stops as soon as it is clear.


@dataclass(frozen=True)
class Retraining:
    """The winner keeps its kind and its horizon, which are what was judged."""

    log: Log  # All but the test pupils.
    model: ReadableModel  # Fitted on them.
    target: Target
    session_length: int

    def aim(self) -> float:
        return best_aim(self._arena, self.model, self.target.exercises, [self.model])

    def planner(
        self,
        judged: Planner,
        earlier_fits: list[ReadableModel],
        settings: PlannerSettings,
        seed: int,
        device: torch.device,
    ) -> Planner:
        """The judged planner stays if the new training went worse."""
        task = [self.model, *earlier_fits], self.target, self.session_length
        fresh = train_planner(self.log, *task, settings, seed, device)
        planners, horizon = {"fresh": fresh, "judged": judged}, judged.horizon
        contenders = [
            Contender(name, names.PLANNER, horizon, [replace(one, horizon=horizon)], [])
            for name, one in planners.items()
        ]
        return planners[choose(self._arena, contenders, [self.model])[0].name]

    @cached_property
    def _arena(self) -> Arena:
        return open_arena(self.log, self.target.sample, STARTS, self.session_length)

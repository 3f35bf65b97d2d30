"""An exported policy, to call from a tutoring system."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np
import polars as pl

from lookahead.agents.protocol import NO_EXERCISE, Agent, Mask
from lookahead.agents.rules import chance_rule
from lookahead.arrays import Floats, Ints
from lookahead.errors import InputError
from lookahead.history import History, as_ids, read_history
from lookahead.logs.log import NO_SKILL
from lookahead.logs.target import Target, choose_target
from lookahead.manifest import Manifest
from lookahead.pupils.families import FAMILIES, load_family
from lookahead.pupils.protocol import expected_gain
from lookahead.simulator.sessions import choose_in_blocks
from lookahead.study import names
lazy from lookahead.agents.planner import Planner
lazy from lookahead.agents.wolpertinger import Wolpertinger


@dataclass(frozen=True, repr=False)
class Policy:
    """Picks each pupil's next exercise. It keeps nothing between calls."""

    manifest: Manifest
    agent: Agent
    target: Target

    @staticmethod
    def load(folder: str | PathLike[str]) -> Policy:
        """Read a study's results/policy. The files hold numbers and names, and no code."""
        folder = Path(folder)
        manifest, parts = Manifest.load(folder)
        return Policy.of_parts(folder, next(part for part in parts if part in FAMILIES), manifest)

    @staticmethod
    def of_parts(folder: Path, family: str, manifest: Manifest) -> Policy:
        model = load_family(family, folder)
        target = choose_target(manifest.catalogue, manifest.target_skill)
        return Policy(manifest, _agent(folder, manifest, model, target), target)

    def __repr__(self) -> str:
        return f"<Policy: {self.manifest.description}>"

    def recommend[Table](
        self,
        history: Table,
        steps_left: int | Mapping[Any, int] | None = None,
        top: int = 1,
        *,
        pupils: Iterable[Any] = (),
        exercises: Iterable[Any] | None = None,
        explore: float = 0.0,
        seed: int | np.random.Generator | None = None,
    ) -> Table:
        """The best `top` exercises for every pupil, in the same kind of table as `history`.

        history: a pandas or Polars table of `pupil`, `exercise`, `correct` and perhaps `time`.
        steps_left: exercises to go in this session, the next included; one number, or one for
            each pupil. By default a session is starting.
        pupils: those with no answers yet.
        exercises: the only ones that may be recommended.
        explore: the probability of serving a free exercise at random. Adds `probability`, that
            with which the row's exercise was chosen. `seed` makes this repeatable.
        """
        if not isinstance(top, int | np.integer) or top < 1:
            raise InputError(f"top must be a whole number from 1, but it is {top!r}.")
        if not 0 <= explore <= 1:
            raise InputError(f"explore is a probability, from 0 to 1, but it is {explore!r}.")
        if explore and top > 1:
            raise InputError("explore draws one exercise for each pupil, so top must be 1.")
        past = read_history(history, pupils, steps_left, self.manifest, self._numbers)
        states, mask = past.states(self.agent.model), Mask(self._allowed(exercises), past.session)
        top = min(top, len(mask.exercises))
        chosen, extra = choose_in_blocks(self.agent, states, mask, past.steps_left, top), {}
        if explore:
            chosen, extra["probability"] = _explore(
                chosen, mask, explore, np.random.default_rng(seed)
            )
        table = self._describe(past, states, chosen, extra)
        is_polars = history is None or isinstance(history, pl.DataFrame | pl.LazyFrame)
        return cast(Table, table if is_polars else table.to_pandas())

    def _allowed(self, exercises: Iterable[Any] | None) -> Ints:
        if exercises is None:
            return np.arange(len(self._numbers))
        known = {self._numbers.get(name) for name in as_ids(exercises)} - {None}
        if not known:
            raise InputError(
                "exercises: the policy knows none of these. It knows those of its study's logs."
            )
        return np.sort(np.fromiter(known, dtype=np.int64))

    def _describe(
        self, past: History, states: Floats, chosen: Ints, extra: dict[str, Floats]
    ) -> pl.DataFrame:
        pupil, rank = np.nonzero(chosen != NO_EXERCISE)
        model, catalogue, exercise = self.agent.model, self.manifest.catalogue, chosen[pupil, rank]
        skills = catalogue.skills_of[exercise].tolist()
        return pl.DataFrame(
            {
                "pupil": past.pupils.gather(pupil),
                "rank": rank + 1,
                "exercise": [catalogue.exercises[number] for number in exercise],
                "skill": [
                    ";".join(catalogue.skills[k] for k in own if k != NO_SKILL) or None
                    for own in skills
                ],
                "chance": model.chances(states[pupil], exercise[:, None])[:, 0].astype(float),
                "expected_gain": expected_gain(
                    model, states[pupil], exercise, self.target.sample
                ).astype(float),
                **{name: values[pupil] for name, values in extra.items()},
            },
            schema_overrides={"exercise": pl.String, "skill": pl.String},
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.manifest.catalogue.exercises)}


def _agent(folder: Path, manifest: Manifest, model: Any, target: Target) -> Agent:
    if manifest.kind in (names.RULE, names.BEST_RULE):
        return chance_rule(model, target.exercises, manifest.aim)
    if manifest.kind == names.PLANNER:
        return Planner(model, Planner.load(folder / "agent", model).weights, manifest.horizon)

    return Wolpertinger.load(folder / "agent", model).as_tutor(target.exercises)


def _explore(
    best: Ints, mask: Mask, explore: float, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """The choices (pupils, 1), and the probability that each had."""
    taken = np.full(mask.served.shape, len(mask.exercises))
    listed = np.isin(mask.served, mask.exercises)
    taken[listed] = np.searchsorted(mask.exercises, mask.served[listed])
    free = np.maximum(len(mask.exercises) - listed.sum(axis=1), 1)
    place = rng.integers(free)
    for used in np.sort(taken, axis=1).T:  # Step over each exercise that the pupil has had.
        place += used <= place
    at_random = (rng.random(len(best)) < explore) & (best[:, 0] != NO_EXERCISE)
    chosen = np.where(at_random, mask.exercises.take(place, mode="clip"), best[:, 0])
    return chosen[:, None], explore / free + (1 - explore) * (chosen == best[:, 0])

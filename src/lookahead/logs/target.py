"""The skill that a study tries to teach."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookahead import storage
from lookahead.arrays import Ints, evenly
from lookahead.errors import InputError, did_you_mean
from lookahead.logs.log import NO_SKILL, Catalogue

MOST_IN_A_MEAN = 256


@dataclass(frozen=True)
class Target:
    name: str
    skill: int
    exercises: Ints

    @property
    def sample(self) -> Ints:
        """The exercises over which a mean chance is taken: all, or enough of a very large skill."""
        return evenly(self.exercises, MOST_IN_A_MEAN)

    def save(self, folder: Path) -> None:
        about = {"name": self.name, "skill": self.skill}
        storage.save(folder / "target", {"exercises": self.exercises}, about)

    @staticmethod
    def load(folder: Path) -> Target:
        arrays, about = storage.load(folder / "target")
        return Target(exercises=arrays["exercises"], **about)


def choose_target(catalogue: Catalogue, name: str | None = None) -> Target:
    """The named skill, or else the one with the most exercises."""
    if not catalogue.skills:
        raise InputError(
            "No answer in the logs has a skill, so there is no skill to teach. Add a skill "
            "column, or name yours in logs.columns in params.yaml."
        )
    sizes = np.bincount(catalogue.skills_of[catalogue.skills_of != NO_SKILL])
    largest = sorted(catalogue.skills)
    size_of = dict(zip(catalogue.skills, sizes.tolist(), strict=True))
    largest.sort(key=size_of.__getitem__, reverse=True)
    if name is not None and name not in size_of:
        hint = did_you_mean(name, largest) or f" The largest are {', '.join(largest[:5])}."
        raise InputError(f'params.yaml, target_skill: the logs have no skill "{name}".{hint}')
    name = largest[0] if name is None else name
    skill = catalogue.skills.index(name)
    return Target(name, skill, catalogue.exercises_of(skill))

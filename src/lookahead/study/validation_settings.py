"""The `validation` section of params.yaml."""

from typing import get_args

from pydantic import NonNegativeInt, PositiveInt

from lookahead.schema import Section, Several
from lookahead.schools.settings import Kind

NULL: Kind = "null-effect"


class ValidationSettings(Section):
    first_seed: NonNegativeInt = 401
    """The first school's seed. Lookahead was developed on 101 to 320, and from 1001 up."""
    schools: NonNegativeInt = 10
    """Schools of each kind that has something to gain."""
    null_schools: PositiveInt = 20
    """Schools in which nothing that is served matters."""
    null_sizes: Several[PositiveInt] = [500, 1000, 2500, 5000]
    """Their numbers of pupils, in turn."""
    smaller_sizes: Several[PositiveInt] = [300, 500, 1500]
    """Numbers of pupils to which the logs of some prerequisite schools shrink."""
    smaller_schools: NonNegativeInt = 4
    """How many schools shrink."""
    new_pupils: PositiveInt = 2000
    """Pupils on whom the truth is measured in each school."""

    def plan(self, pupils: int) -> list[tuple[str, int, int]]:
        """(kind, pupils, seed) of each study."""
        seeds = range(self.first_seed, self.first_seed + max(self.schools, self.null_schools))
        kinds, sizes = [kind for kind in get_args(Kind) if kind != NULL], self.null_sizes
        return [
            *((kind, pupils, seed) for kind in kinds for seed in seeds[: self.schools]),
            *(
                (NULL, sizes[i % len(sizes)], seed)
                for i, seed in enumerate(seeds[: self.null_schools])
            ),
            *(
                ("prerequisite", size, seed)
                for size in self.smaller_sizes
                for seed in seeds[: self.smaller_schools]
            ),
        ]

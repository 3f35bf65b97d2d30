"""Which pupils each fit of a model sees.

train    all but the test pupils
teach0   the pupils from whom policies learn; teach1, teach2, ... are random halves of them
judge0   all the others; judge1, judge2, ... are random halves of them
"""

import numpy as np

from lookahead.logs.log import Log, Part

PARTS = {
    "train": (Part.TEACH, Part.JUDGE),
    "teach": (Part.TEACH,),
    "judge": (Part.JUDGE, Part.TEST),
}


def pupils_of_fit(log: Log, fit: str, most_answers: int) -> tuple[Log, np.random.Generator]:
    group = fit.rstrip("0123456789")
    log = log.of_parts(*PARTS[group]).sample(most_answers, np.random.default_rng(0))
    rng = np.random.default_rng(list(fit.encode()))
    if fit.removeprefix(group) not in ("", "0"):
        # Fits on random halves vary as much as fits on whole new logs would.
        log = log.of_pupils(np.sort(rng.permutation(log.pupils)[: max(2, log.pupils // 2)]))
    return log, rng

"""The time that fitting takes to reach one AUC: BKT beside pyBKT, and DKT beside pyKT.

Each side is fitted with more and more effort. The bar is the lower of the two best AUCs, and each
is timed at the least effort that reaches it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Case, Race
from benchmarks.peer import peer
from benchmarks.school_world import school_log
from lookahead.arrays import Floats
from lookahead.device import pick_device
from lookahead.logs.log import Log, Part
from lookahead.pupils.bkt import fit_bkt
from lookahead.pupils.dkt import fit_dkt
from lookahead.pupils.protocol import PupilModel
from lookahead.pupils.settings import BKTSettings, DKTSettings, PupilModelSettings

EPOCHS, RANDOM_STARTS = (1, 2, 3, 4, 6, 9), (1, 2)
SAME_AUC = 0.002


def cases() -> list[Case]:
    return [
        Case("bkt_fit", partial(_races, _bkt, "pybkt_fit.py", RANDOM_STARTS), rounds=1),
        Case("dkt_fit", partial(_races, _dkt, "pykt_fit.py", EPOCHS), rounds=3),
    ]


def _bkt(log: Log, epochs: int) -> PupilModel:
    linked = PupilModelSettings().linked_skills
    return fit_bkt(log, BKTSettings(epochs=epochs), linked, np.random.default_rng(0))


def _dkt(log: Log, epochs: int) -> PupilModel:
    return fit_dkt(log, DKTSettings(epochs=epochs), np.random.default_rng(0), pick_device("cpu"))


def _races(
    fit: Callable[[Log, int], PupilModel], script: str, efforts: Sequence[int]
) -> Iterator[Race]:
    log = school_log(pupils=2000)
    train, test = log.of_parts(Part.TEACH, Part.JUDGE), log.of_parts(Part.TEST)
    columns = {"pupil": log.pupil, "exercise": log.exercise, "correct": log.correct.astype(int)}
    columns["skill"] = log.catalogue.skills_of[log.exercise, 0]

    def auc(chances: Floats) -> float:
        scored = test.position > 0
        return roc_auc_score(test.correct[scored], np.asarray(chances)[scored])

    with peer(script, columns | {"is_test": log.part[log.pupil] == Part.TEST}) as ask:
        ours, theirs = {n: auc(fit(train, n).replay(test).chances) for n in EPOCHS}, {}
        for effort in efforts:
            ask("fit", effort)
            theirs[effort] = auc(ask("chances"))
        bar = min(max(ours.values()), max(theirs.values())) - SAME_AUC
        epochs, effort = (next(n for n in side if side[n] >= bar) for side in (ours, theirs))
        print(f"Best AUC: ours {max(ours.values()):.3f}, {script} {max(theirs.values()):.3f}")

        def check(model: PupilModel, _: None) -> None:
            reached = [auc(model.replay(test).chances), auc(ask("chances"))]
            np.testing.assert_array_less(bar, reached)

        yield Race(partial(fit, train, epochs), partial(ask, "fit", effort), check)

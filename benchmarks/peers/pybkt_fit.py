"""pyBKT's compiled fit, with forgetting, and a guess and slip for each exercise as ours has."""

import pandas as pd
from pyBKT.fit import E_step  # noqa: F401  # Fails unless pyBKT is the compiled one.
from pyBKT.models import Model
from serving import given, serve

names = {"pupil": "user_id", "skill": "skill_name", "exercise": "template_id"}
answers = pd.DataFrame(given).rename(columns=names).astype({"skill_name": str})
answers = answers.rename_axis("order_id").reset_index()
train, test = answers[~answers["is_test"]], answers[answers["is_test"]]
fitted = {}


def fit(starts):
    """Runs EM to convergence from this many random starts."""
    fitted["model"] = Model(seed=0, num_fits=starts, parallel=False)
    fitted["model"].fit(data=train.copy(), forgets=True, multigs=True)


def chances():
    return fitted["model"].predict(data=test.copy()).sort_index()["correct_predictions"].tolist()


serve(fit, chances)

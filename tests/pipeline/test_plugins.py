"""The plug-ins of docs/plugins.md join a study."""

import polars as pl
import pytest

from tests.pipeline.studies import FIGURES, ran
from tests.test_docs import SCRIPTS

pytestmark = pytest.mark.pipeline

COMPARISON_AND_BELOW = {"comparison", "verdict", "policy", "report"}
POLICY, JUDGE = "plugins.mine.easiest_first", "plugins.mine.fit_no_learning"


def test_they_are_compared_and_an_edit_reruns_what_uses_them(study):
    (study / "plugins/mine.py").write_text(f"from plugins import more\n{SCRIPTS['plugins.md']}")
    (study / "plugins/more.py").touch()
    study.set("comparison.policies", [POLICY])
    study.set("comparison.judges", [JUDGE])
    study.set("comparison.approximators", ["sklearn.linear_model.Ridge"])
    assert ran(study.run(*FIGURES)) == COMPARISON_AND_BELOW

    table = pl.read_csv(study / "results/tables/policies_by_judge.csv")
    assert {POLICY, "sklearn.linear_model.Ridge"} < set(table["policy"])
    assert table.filter(judge=JUDGE)["gain"].unique().to_list() == [0]
    assert table.filter(policy=POLICY, judge="logistic")["gain"].item() != 0

    (study / "plugins/more.py").write_text("EDITED = True\n")
    assert study.planned() == COMPARISON_AND_BELOW


def test_a_missing_module_stops_the_run_before_it_starts(study):
    study.set("comparison.policies", ["plugins.absent.policy"])
    assert "there is no module plugins.absent" in study.run(*FIGURES, fails=True)

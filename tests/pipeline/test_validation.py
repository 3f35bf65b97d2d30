"""The validation command, on two tiny schools."""

import polars as pl
import pytest

pytestmark = pytest.mark.pipeline


def test_a_schools_verdict_is_set_beside_its_truth(study):
    study.set("seeds", [11])
    study.set("validation", {"schools": 0, "null_schools": 1, "new_pupils": 100})
    study.set("validation.smaller_sizes", [100])
    study.set("validation.smaller_schools", 1)
    study.run("snakemake", "results/validation", "--cores", "2")
    null, small = pl.read_csv(study / "results/validation/schools.csv").rows(named=True)
    assert null["true_gain"] == null["oracle_gain"] == null["insider_gain"] == 0
    assert null["gain_low"] < null["gain_high"] and null["gap_closed"] is None
    assert (small["outcome"], small["gap_closed"]) == ("not_enough_data", 0)
    assert small["oracle_gain"] > 0
    assert (study / "results/validation/validation.png").exists()

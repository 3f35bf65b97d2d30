"""What is exported after a verdict of `better`."""

import json

import pytest
import torch

from lookahead.agents.rules import chance_rule
from lookahead.agents.settings import PlannerSettings
from lookahead.logs.settings import LogSettings
from lookahead.policy import Policy
from lookahead.stages import export_policy
from lookahead.study.retraining import Retraining
from lookahead.study.truth import new_intake
from tests import school_cases as school
from tests.pupil_cases import fit


@pytest.fixture(scope="module")
def untaught():
    """A planner whose model and training are both next to nothing."""
    return school.train(sweeps=1), fit("logistic", school.log(), epochs=1, linked=4)


def exported(folder, kind, planner, model):
    """The stage's policy, when the judged one was this planner or rule, in this model."""
    parts = "answers", "target", "logistic", "comparison", "verdict"
    inputs = {part: folder / part for part in parts}
    chosen, rule = folder / "comparison/chosen", folder / "comparison/rule"
    for place in [*inputs.values(), chosen, rule, folder / "logistic/half1"]:
        place.mkdir()
    school.log().save(inputs["answers"])
    school.target().save(inputs["target"])
    school.world()[0].save(rule)
    school.world()[1].save(folder / "logistic/half1")
    for place in (chosen, inputs["logistic"]):
        model.save(place)
    planner.save(chosen / "agent")
    verdict = {"outcome": "worse" if kind == "rule" else "better", "exported": kind, "horizon": 10}
    (folder / "verdict/verdict.json").write_text(json.dumps({"verdict": verdict}))
    (folder / "answers/summary.json").write_text('{"simulated": true}')
    (folder / "logistic/losses.json").write_text("[0.5]")
    task = LogSettings(), PlannerSettings(), 0, school.SESSION, 10**6, "cpu"
    answers, target, logistic, comparison, ruling = inputs.values()
    export_policy.run(folder, answers, target, logistic, logistic, comparison, ruling, *task)
    return Policy.load(folder / "public/policy")


def test_the_planner_is_trained_again_in_the_fuller_model_and_keeps_its_horizon(tmp_path, untaught):
    policy = exported(tmp_path, "planner", *untaught)
    assert policy.agent.horizon == 10
    assert (policy.agent.model.ease == school.world()[0].ease).all()
    intake = new_intake(school.SCHOOL, 200, school.SESSION)
    ours, rule = (
        intake.level(intake.taught_by(one)).mean()
        for one in (policy, school.export(tmp_path / "rule", "rule"))
    )
    assert ours > rule + 0.05


def test_a_training_that_goes_worse_is_not_exported():
    retraining = Retraining(school.log(), school.world()[0], school.target(), school.SESSION)
    task = school.world(), PlannerSettings(sweeps=1), 0, torch.device("cpu")
    assert retraining.planner(school.planner(), *task) is school.planner()


def test_the_best_rule_aims_near_where_the_school_teaches_most(tmp_path, untaught):
    policy = exported(tmp_path, "best_rule", untaught[0], school.world()[0])
    truth = new_intake(school.SCHOOL, 1, 1).school
    best = truth.guess + (0.97 - truth.guess) * (0.5 + 0.24 * truth.best_lead)
    assert policy.manifest.aim == pytest.approx(best, abs=0.1)


def test_any_other_verdict_exports_the_80_percent_rule(tmp_path, untaught):
    policy = exported(tmp_path, "rule", *untaught)
    assert (policy.manifest.aim, policy.manifest.horizon) == (0.8, 1)
    assert type(policy.agent) is type(chance_rule(None, None))

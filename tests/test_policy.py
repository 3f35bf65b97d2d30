"""An exported policy, called as a tutoring system would call it."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import chisquare
from typer.testing import CliRunner

from lookahead import InputError, Policy
from lookahead.agents.protocol import Mask
from lookahead.cli import app
from lookahead.schools.kinds import example_answers
from tests import school_cases as school

COLUMNS = ["pupil", "rank", "exercise", "skill", "chance", "expected_gain"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    school.export(folder := tmp_path_factory.mktemp("study") / "policy")
    return folder


@pytest.fixture(scope="module")
def policy(folder):
    return Policy.load(folder)


@pytest.fixture(scope="module")
def history():
    answers = example_answers(school.SCHOOL).cast({pl.Categorical: pl.String})
    return answers.head(5 * school.SCHOOL.answers).drop("skill")


def test_it_chooses_as_the_trained_planner_does_after_a_plain_replay(policy, history):
    model, names = school.world()[0], school.log().catalogue.exercises
    advice = policy.recommend(history.drop("time"), steps_left=17)
    assert advice.columns == COLUMNS
    for (pupil,), own in history.group_by("pupil"):
        state, exercises = model.start(1), np.array([*map(names.index, own["exercise"])])
        for exercise, correct in zip(exercises, own["correct"], strict=True):
            state = model.update(state, np.array([exercise]), np.array([correct]))
        mask = Mask(np.arange(len(names)), exercises[None, -3:])
        chosen = school.planner().choose(state, mask, np.array([17]))
        (row,) = advice.filter(pupil=pupil).to_dicts()
        assert row["exercise"] == names[chosen.item()]
        assert row["chance"] == pytest.approx(model.chances(state, chosen).item(), abs=1e-4)


def test_pandas_in_gives_pandas_out(policy, history):
    advice = policy.recommend(history.to_pandas(), 20, top=3)
    assert isinstance(advice, pd.DataFrame)
    assert_frame_equal(pl.from_pandas(advice), policy.recommend(history, 20, top=3))


def test_times_decide_the_order_and_other_pupils_do_not_matter(policy, history):
    together = policy.recommend(history.sample(fraction=1, shuffle=True, seed=0), 9).sort("pupil")
    alone = pl.concat(policy.recommend(own, 9) for own in history.partition_by("pupil"))
    assert_frame_equal(together, alone, abs_tol=1e-5)


def test_only_the_current_session_is_never_repeated(policy, history):
    own, everything = history.head(80), len(school.log().catalogue.exercises)
    for left in (20, 15, 1):
        offered = set(policy.recommend(own, left, top=everything + 5)["exercise"])
        assert set(school.log().catalogue.exercises) - offered == set(
            own["exercise"].tail(20 - left)
        )


def test_new_pupils_and_unknown_exercises_are_normal(policy):
    unknown = pd.DataFrame({"pupil": [7, 7], "exercise": ["?", 12], "correct": [True, False]})
    advice = policy.recommend(unknown, 20, pupils=["new", 7])
    assert advice["pupil"].tolist() == ["7", "new"]
    assert advice["exercise"].nunique() == 1
    for nothing in (None, pl.DataFrame(), unknown[:0]):
        assert list(policy.recommend(nothing, pupils=["new"])["exercise"]) == [
            advice["exercise"][0]
        ]
    assert policy.recommend(pl.DataFrame()).columns == COLUMNS


def test_each_pupil_may_have_their_own_steps_left(policy, history):
    advice = policy.recommend(history, {"p000001": 1}).rows_by_key("pupil")
    assert advice["p000001"] == policy.recommend(history, 1).rows_by_key("pupil")["p000001"]
    assert advice["p000002"] == policy.recommend(history, 20).rows_by_key("pupil")["p000002"]


def test_a_list_limits_the_choice_until_it_runs_out(policy, history):
    own, listed = history.head(80), ["e000003", history["exercise"][79], "not in the logs"]
    assert policy.recommend(own, 19, top=3, exercises=listed)["exercise"].to_list() == ["e000003"]
    assert policy.recommend(own, 19, exercises=listed[1:]).is_empty()
    assert policy.recommend(own, 19, exercises=listed[1:], explore=1).is_empty()


def test_exploring_chooses_as_often_as_it_says(policy):
    listed, pupils = [f"e00000{i}" for i in range(5)], np.arange(6000)
    history = pl.DataFrame({"pupil": pupils, "exercise": "e000002", "correct": 1})
    advice = policy.recommend(history, 19, exercises=listed, explore=0.4, seed=0)
    counts = advice.group_by("exercise", "probability").len().sort("probability")
    assert counts["probability"].to_list() == pytest.approx([0.1, 0.1, 0.1, 0.7])
    assert "e000002" not in counts["exercise"]
    assert chisquare(counts["len"], len(pupils) * counts["probability"]).pvalue > 0.01


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"steps_left": 0}, "from 1 to 20"),
        ({"steps_left": 21}, "from 1 to 20"),
        ({"top": 0}, "top must be"),
        ({"explore": 2}, "from 0 to 1"),
        ({"explore": 0.1, "top": 2}, "top must be 1"),
        ({"exercises": ["?"]}, "knows none"),
        ({"history": [1]}, "pandas or Polars"),
        ({"history": pl.DataFrame({"pupil": ["a"], "exercise": ["b"]})}, 'no "correct" column'),
        ({"history": pl.DataFrame({"pupil": "a", "exercise": "b", "correct": [3]})}, "row 1"),
    ],
)
def test_a_bad_call_is_told_why(policy, history, call, cause):
    with pytest.raises(InputError, match=cause):
        policy.recommend(**{"history": history} | call)


def test_any_file_that_is_missing_or_cut_short_is_named(folder, tmp_path):
    for file in folder.iterdir():
        copy = shutil.copytree(folder, tmp_path / file.name) / file.name
        for damage in (lambda copy: copy.write_bytes(copy.read_bytes()[:-9]), type(copy).unlink):
            damage(copy)
            with pytest.raises(InputError, match=file.name):
                Policy.load(copy.parent)


def test_a_newer_policy_asks_for_an_upgrade(folder, tmp_path):
    header = shutil.copytree(folder, tmp_path / "policy") / "policy.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        Policy.load(header.parent)


def test_parts_of_two_policies_do_not_mix(folder, tmp_path):
    mixed = shutil.copytree(folder, tmp_path / "policy")
    school.world()[1].save(mixed)
    with pytest.raises(InputError, match="another policy"):
        Policy.load(mixed)


def test_the_rule_says_that_it_is_the_rule_and_aims_at_80(tmp_path, history):
    rule = school.export(tmp_path / "policy", "rule")
    assert "80% rule" in repr(rule)
    advice = rule.recommend(history, top=len(school.target().exercises))
    assert set(advice["skill"]) == {"Fractions"}
    assert all((own["chance"] - 0.8).abs().is_sorted() for own in advice.partition_by("pupil"))


def recommended(*arguments):
    result = CliRunner().invoke(app, ["recommend", *map(str, arguments)], catch_exceptions=False)
    return pl.read_csv(io.StringIO(result.stdout))


def test_the_command_gives_what_the_call_gives(folder, policy, history, tmp_path):
    history.write_csv(file := tmp_path / "history.csv", separator=";")
    printed = recommended(folder, "--history", file, "--steps-left", 4, "--top", 2)
    assert_frame_equal(printed, policy.recommend(history, 4, 2))
    history.clear().write_csv(file)
    assert recommended(folder, "--history", file, "--pupil", "new")["pupil"].to_list() == ["new"]


def test_a_history_may_have_the_logs_columns_and_marks_or_the_plain_ones(policy, history, tmp_path):
    columns = {"exercise": "qid", "correct": "mark"}
    marked = school.export(folder := tmp_path / "policy", columns=columns, pass_mark=5)
    marks = history.with_columns(pl.col("correct") * 4 + 3).rename(columns)
    for table in (history, marks):
        assert_frame_equal(marked.recommend(table), policy.recommend(history))
    marks.filter(mark=3).write_csv(file := tmp_path / "all-wrong.csv")
    all_wrong = policy.recommend(history.filter(correct=0))
    assert_frame_equal(recommended(folder, "--history", file), all_wrong)

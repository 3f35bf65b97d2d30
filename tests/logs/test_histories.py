from datetime import datetime

import pandas as pd
import polars as pl
import pytest

from lookahead import InputError, read_logs
from lookahead.logs.reading import drop_retries, tidy
from lookahead.logs.settings import LogSettings

PLAIN = LogSettings()


def history(exercises, **columns):
    return pl.DataFrame({"pupil": "a", "exercise": list(exercises), "correct": 1} | columns)


@pytest.mark.parametrize("correct", [[True, False], [1.0, 0.5], ["yes", "0"], [1, 0]])
@pytest.mark.parametrize(
    "time",
    [[20, 10], ["2024-03-02", "2024-03-01 10:00"], [datetime(2024, 3, 2), datetime(2024, 3, 1)]],
)
def test_a_history_of_any_types_is_read_like_its_file(tmp_path, correct, time):
    table = pl.DataFrame({"pupil": [7, 7], "exercise": [1, 2], "correct": correct, "time": time})
    table.write_csv(tmp_path / "log.csv")
    assert tidy(table, PLAIN).drop("time").rows() == [("7", "2", 0), ("7", "1", 1)]
    assert tidy(table, PLAIN).equals(read_logs(tmp_path / "log.csv"))


def test_a_history_may_come_from_pandas_with_gaps():
    table = pd.DataFrame(
        {"pupil": pd.Categorical([*"aab"]), "exercise": [1, None, 2], "correct": True}
    )
    assert tidy(pl.from_pandas(table), PLAIN).rows() == [("a", "1", 1), ("b", "2", 1)]


@pytest.mark.parametrize("table", [pl.DataFrame(), history("p")[:0], history("p", correct=None)])
def test_a_history_may_hold_no_answers(table):
    answers = drop_retries(tidy(table, PLAIN), PLAIN)
    assert (answers.columns, len(answers)) == (["pupil", "exercise", "correct"], 0)


def test_a_history_may_have_the_plain_names_or_the_studys():
    settings = LogSettings(columns={"pupil": "Login", "correct": "Stars"}, pass_mark=3)
    theirs = pl.DataFrame({"Login": "a", "exercise": ["p", "q"], "Stars": [3, 1]})
    assert tidy(theirs, settings).equals(tidy(history("pq", correct=[1, 0]), settings))


def test_marks_are_graded_once():
    settings = LogSettings(pass_mark=3)
    graded = tidy(history("pq", correct=[4, 1]), settings)
    assert tidy(graded, settings)["correct"].to_list() == [1, 0]
    assert tidy(history("pq", correct=[1, 0]), settings)["correct"].to_list() == [0, 0]


def test_a_faulty_history_is_refused_with_its_row():
    with pytest.raises(InputError, match="history, row 2"):
        tidy(history("pq", correct=[1, 3]), PLAIN)


def test_a_misspelt_option_is_refused_with_the_right_one():
    with pytest.raises(InputError, match='Did you mean "pass_mark"'):
        read_logs("log.csv", passmark=3)


@pytest.mark.parametrize(
    ("table", "kept"),
    [
        (history("ppqp"), "pqp"),
        (history("ppp", time=[0, 60, 9000]), "pp"),
        (history("ppp", session=[1, 1, 2]), "pp"),
        (history("pp", pupil=["a", "b"]), "pp"),
        (history("ppq", skill=list("ppq")), "ppq"),
    ],
)
def test_only_an_immediate_second_go_is_a_retry(table, kept):
    answers = tidy(table, PLAIN)
    assert "".join(drop_retries(answers, PLAIN)["exercise"]) == kept
    assert drop_retries(answers, LogSettings(retries="keep")).equals(answers)

"""From the answer table to a Log: the catalogue, the split by pupil, sessions and the target."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from lookahead import InputError
from lookahead.logs.encoding import catalogue_of, encode
from lookahead.logs.log import NO_SKILL, Log, Part
from lookahead.logs.split_settings import SplitSettings
from lookahead.logs.target import Target, choose_target


def class_of(pupils, **columns):
    """Every pupil has the same rows."""
    rows = len(next(iter(columns.values()), [0]))
    one = pl.DataFrame({"exercise": ["e"] * rows, "correct": [1] * rows} | columns)
    names = pl.DataFrame({"pupil": [f"p{number:04}" for number in range(pupils)]})
    return names.join(one, how="cross", maintain_order="left_right")


def encoded(answers, **split):
    return encode(answers, catalogue_of(answers), SplitSettings(**split))


def opens(**columns):
    by_pupil = encoded(class_of(10, **columns)).opens_session.reshape(10, -1).astype(int)
    assert (by_pupil == by_pupil[0]).all()
    return by_pupil[0].tolist()


def after_minutes(*minutes):
    return [datetime(2024, 1, 1) + timedelta(minutes=m) for m in minutes]


def test_an_exercise_has_every_skill_that_its_answers_name_and_an_answer_stays_one_row():
    answers = class_of(10, exercise=["7", "007", "007", "NA"], skill=["b", "a;b", "c", None])
    log = encoded(answers)
    names = log.catalogue
    assert [names.exercises[j] for j in log.exercise] == answers["exercise"].to_list()
    assert names.skills == ["b", "a", "c"]
    assert {
        exercise: {names.skills[skill] for skill in skills if skill != NO_SKILL}
        for exercise, skills in zip(names.exercises, names.skills_of, strict=True)
    } == {"7": {"b"}, "007": {"a", "b", "c"}, "NA": set()}


def test_pupils_are_split_in_the_set_shares_even_with_one_answer_each():
    log = encoded(class_of(100), test=0.1, judge=0.3)
    assert np.bincount(log.part).tolist() == [60, 30, 10]
    assert log.lengths.tolist() == [1] * 100


def test_the_split_follows_its_seed_and_few_pupils_move_when_the_log_grows():
    part = encoded(class_of(500)).part
    assert (encoded(class_of(550)).part[:500] != part).mean() < 0.05
    assert (encoded(class_of(500), seed=1).part != part).mean() > 0.5


def test_a_split_column_names_the_test_pupils_and_may_not_cut_through_one():
    answers = class_of(12, correct=[0, 1])
    by_pupil = answers.with_columns(split=pl.Series(["test"] * 6 + ["train"] * 18))
    assert (encoded(by_pupil).part == Part.TEST).tolist() == [True] * 3 + [False] * 9
    with pytest.raises(InputError, match="both train and test"):
        encoded(answers.with_columns(split=pl.Series(["test"] * 5 + ["train"] * 19)))


def test_too_few_pupils_to_split_are_refused_with_their_number():
    with pytest.raises(InputError, match=r"too few pupils to split\. There are 9"):
        encoded(class_of(9))


def test_a_session_is_a_run_of_answers_that_share_a_skill():
    skills = ["a", "a;b", "b", "c", None, None, "a"]
    assert opens(exercise=list("tuvwxyz"), skill=skills) == [1, 0, 0, 1, 1, 0, 1]


def test_a_long_pause_or_a_change_of_mode_ends_a_session():
    assert opens(time=after_minutes(0, 30, 61, 62)) == [1, 0, 1, 0]
    assert opens(mode=["lesson", "lesson", "adaptive", None]) == [1, 0, 1, 0]


def test_a_session_column_overrules_skills_and_pauses():
    columns = {"exercise": list("xyy"), "skill": list("abb"), "time": after_minutes(0, 99, 100)}
    assert opens(session=list("112"), **columns) == [1, 0, 1]


def test_gaps_never_span_two_pupils_and_without_a_mode_all_is_adaptive():
    answers = class_of(10, correct=[0, 1]).with_columns(time=pl.Series(after_minutes(*range(20))))
    log = encoded(answers)
    assert log.gap.tolist() == [0, 60] * 10
    assert log.adaptive.all()


def test_pupils_are_taken_whole_and_in_the_order_asked():
    answers = class_of(10, exercise=list("abc")).slice(2)
    chosen = encoded(answers).of_pupils(np.array([1, 0, 1]))
    assert chosen.exercise.tolist() == [0, 1, 2, 2, 0, 1, 2]
    assert chosen.pupil.tolist() == [0, 0, 0, 1, 2, 2, 2]
    assert chosen.position.tolist() == [0, 1, 2, 0, 0, 1, 2]


def test_a_saved_log_and_target_come_back_and_name_no_pupil(tmp_path):
    log = encoded(class_of(10, exercise=list("xy"), skill=list("ab"), time=after_minutes(0, 1)))
    target = choose_target(log.catalogue, "b")
    log.save(tmp_path)
    target.save(tmp_path)
    loaded = Log.load(tmp_path)
    np.testing.assert_equal(vars(loaded.catalogue), vars(log.catalogue))
    np.testing.assert_equal(vars(loaded) | {"catalogue": 0}, vars(log) | {"catalogue": 0})
    np.testing.assert_equal(vars(Target.load(tmp_path)), vars(target))
    assert not any(b"p000" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_target_is_the_skill_with_most_exercises_and_never_no_skill():
    skills = ["Adding"] * 4 + ["Dividing"] * 2 + [None] * 3
    catalogue = catalogue_of(class_of(1, exercise=list("aaaabcdef"), skill=skills))
    target = choose_target(catalogue)
    assert (target.name, target.exercises.tolist()) == ("Dividing", [1, 2])
    with pytest.raises(InputError, match=r'no skill "ading"\. Did you mean "Adding"'):
        choose_target(catalogue, "ading")
    with pytest.raises(InputError, match="no skill to teach"):
        choose_target(catalogue_of(class_of(1)))

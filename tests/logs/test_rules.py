import polars as pl
import pytest

HEAD = "pupil,exercise,correct"


def test_usual_names_are_known_in_any_spelling(read_files):
    reading = read_files("Student ID,questionId,IS_CORRECT,Skill Name\na,p,TRUE,x\n")
    assert reading.answers.rows() == [("a", "p", "x", 1)]


def test_two_candidates_for_a_role_are_named_and_the_settings_choose(read_files, refusal):
    log = "user_id,student_id,item_id,correct\nu,s,p,1\n"
    assert all(word in refusal(log) for word in ("user_id", "student_id", "logs.columns.pupil"))
    assert read_files(log, columns={"pupil": "Student ID"}).answers["pupil"][0] == "s"


def test_a_misspelt_column_is_refused_even_if_a_usual_one_is_there(refusal):
    log = f"{HEAD},time,finished\na,p,1,5,6\n"
    assert 'Did you mean "finished"' in refusal(log, columns={"time": "finishd"})


def test_several_columns_make_one_id(read_files):
    log = "class,seat,exercise,correct\n4b,1,p,1\n"
    assert read_files(log, columns={"pupil": ["class", "seat"]}).answers["pupil"][0] == "4b / 1"


def test_skills_stand_in_for_exercises_only_if_no_column_could_name_those(read_files, refusal):
    assert read_files("pupil,skill,correct\na,x,1\n").answers.rows() == [("a", "x", "x", 1)]
    log = "pupil,aufgabe,skill,correct\na,p,x,1\n"
    assert "logs.columns.exercise" in refusal(log)
    assert read_files(log, columns={"exercise": []}).answers["exercise"][0] == "x"


def test_ids_are_never_parsed(read_files):
    ids = ["7", "007", "7.0", "NA", "1e3", "1000", "9007199254740992", "9007199254740993", "=1+1"]
    reading = read_files(HEAD + "".join(f"\n{each},{each},1" for each in ids))
    assert (
        reading.answers["pupil"].to_list() == reading.answers["exercise"].to_list() == sorted(ids)
    )
    assert any("3 pupil ids" in note for note in reading.notes)


def test_ids_that_a_spreadsheet_has_rounded_are_refused(refusal):
    assert "line 3" in refusal(f"{HEAD}\n12,p,1\n1.23457E+17,p,1\n")


def test_an_accent_is_the_same_however_it_is_stored(read_files):
    assert read_files(f"{HEAD}\nZo\u00eb,p,1\nZoe\u0308,p,1\n").summary()["pupils"] == 1


@pytest.mark.parametrize(
    ("marks", "pass_mark", "outcomes"),
    [
        ("1 1.0 0.99 0,5 100% 0", None, [1, 1, 0, 0, 1, 0]),
        ("Yes no WAHR incorrect", None, [1, 0, 1, 0]),
        ("0.7999999999999999 0.79 1", 0.8, [1, 0, 1]),
        ("5 3 2,5 1 -1 true", 3, [1, 1, 0, 0, 0, 1]),
    ],
)
def test_only_full_credit_or_the_pass_mark_is_right(read_files, marks, pass_mark, outcomes):
    log = HEAD + "".join(f'\na,p,"{mark}"' for mark in marks.split())
    assert read_files(log, pass_mark=pass_mark).answers["correct"].to_list() == outcomes


@pytest.mark.parametrize("mark", ["3", "-1", "inf", "B", "#DIV/0!"])
def test_a_mark_that_needs_explaining_is_refused_with_its_line(refusal, mark):
    log = f'Title\n\n{HEAD},remark\na,p,1,"two\nlines"\n\na,q,{mark},\n'
    assert f'log.csv, line 7: "correct" is "{mark}"' in refusal(log)


def test_a_pass_mark_that_nothing_reaches_is_refused(refusal):
    assert "logs.pass_mark" in refusal(f"{HEAD}\na,p,1\n", pass_mark=3)


def test_every_row_is_an_answer_or_counted_by_cause(read_files):
    reading = read_files(f"{HEAD}\na,p,1\n,,\n,p,1\na,,1\na,p,NA\n{HEAD}\na,p,1\n")
    causes = ["empty row", "no pupil", "no exercise", "no outcome", "header repeated"]
    assert reading.dropped == dict.fromkeys(causes, 1)
    assert reading.answers.rows() == [("a", "p", 1)] * 2


def test_placeholders_are_no_skill(read_files):
    reading = read_files(f"{HEAD},skill\na,p,1,NA\na,q,1, x ; y;x\n")
    assert reading.answers["skill"].to_list() == [None, "x;y"]


def test_skills_may_have_another_separator(read_files):
    reading = read_files(f"{HEAD},skill\na,p,1,x|y\n", skill_separator="|")
    assert reading.answers["skill"][0] == "x;y"


def test_the_columns_of_an_experiment_are_kept(read_files):
    reading = read_files(f"{HEAD},mode,session,split,arm,probability\na,p,1,Lesson,07,test,B,0.5\n")
    assert reading.answers.row(0)[3:] == ("lesson", "07", "test", "B", 0.5)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [("mode", "lesson", "quiz"), ("split", "train", "valid"), ("probability", "1", "0")],
)
def test_a_value_outside_its_range_is_refused(refusal, name, good, bad):
    assert f'line 3: "{name}" is "{bad}"' in refusal(f"{HEAD},{name}\na,p,1,{good}\na,q,1,{bad}\n")


def test_another_systems_mode_column_is_ignored_with_a_note(read_files):
    reading = read_files(f"{HEAD},mode\na,p,1,homework\n")
    assert "mode" not in reading.answers
    assert "mode" in reading.notes[0]


def timed(*rows, more=""):
    return f"{HEAD},time{more}\n" + "\n".join(rows)


def test_a_real_time_shows_overlap_and_repeats_within_a_file_stay(read_files):
    twice, later = ["a,p,1,2024-03-01 10:00"] * 2, "a,p,1,2024-03-01 10:05"
    reading = read_files({"1.csv": timed(*twice), "2.csv": timed(*twice, later)})
    assert len(reading.answers) == 3
    assert reading.dropped == {"also in another file": 2}


def test_ties_at_the_edge_of_an_overlap_keep_their_order(read_files):
    p, q, r, s = (
        f"a,{each},1,2024-03-01 10:0{at}" for each, at in zip("pqrs", "0112", strict=True)
    )
    reading = read_files({"z.csv": timed(p, q, r), "a.csv": timed(r, s)})
    assert reading.answers["exercise"].to_list() == list("pqrs")


@pytest.mark.parametrize("times", [("1", "2"), ("0", "0"), ("2024-03-01", "2024-03-02"), ("", "")])
def test_rows_alike_without_a_real_time_are_kept_and_reported(read_files, times):
    log = timed(f"a,p,1,{times[0]}", f"a,q,1,{times[1]}")
    reading = read_files({"1.csv": log, "2.csv": log})
    assert len(reading.answers) == 4
    assert any(note.startswith("2 answers equal one") for note in reading.notes)


def test_a_row_id_shows_overlap(read_files):
    head = f"row_id,{HEAD}\n"
    reading = read_files({"1.csv": head + "1,a,p,1\n2,a,p,1", "2.csv": head + "2,a,p,1\n3,a,p,1"})
    assert len(reading.answers) == 3


def test_row_numbers_that_start_again_show_nothing(read_files):
    head = f"row_id,{HEAD}\n"
    reading = read_files({"1.csv": head + "1,a,p,1\n2,a,q,1", "2.csv": head + "1,a,p,1\n2,b,q,1"})
    assert len(reading.answers) == 4


def test_files_without_times_follow_the_numbers_in_their_names(read_files):
    files = {f"week-{n}.csv": f"{HEAD}\na,{n},1" for n in (10, 8)}
    files["week-9.csv"] = "user_id,item_id,correct\na,9,1"
    assert read_files(files).answers["exercise"].cast(pl.String).to_list() == ["8", "9", "10"]


def test_skills_may_be_a_list_as_pandas_writes_it(read_files):
    reading = read_files(f"""{HEAD},skill\na,p,1,"[1, 2]"\na,q,1,"['x, y']"\na,r,1,[]\na,s,1,[z]""")
    assert reading.answers["skill"].to_list() == ["1;2", "x, y", None, "[z]"]


def test_a_log_whose_rows_are_all_dropped_is_refused_with_the_causes(refusal):
    assert "no outcome: 1" in refusal(timed("a,p,,13/01/2024"))

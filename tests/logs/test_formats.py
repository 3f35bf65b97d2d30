"""Small files with the habits of each system, against answers worked out by hand."""

from datetime import datetime

import pytest


def rows(reading):
    return reading.answers.select("pupil", "exercise", "skill", "correct").rows()


def test_assistments_2009_has_a_row_for_each_skill_and_scaffolding(read_files):
    reading = read_files("""
        order_id,user_id,assistment_id,problem_id,original,correct,skill_id,skill_name
        30,a,5,p,1,0,1,Add
        100,a,5,p,1,0,1,Add
        20,a,5,s,0,1,1,Add
        30,a,5,p,1,0,2,Round
        9,a,6,q,1,1,,
    """)
    assert rows(reading) == [("a", "q", None, 1), ("a", "p", "1;2", 0), ("a", "p", "1", 0)]
    assert reading.dropped == {"scaffolding": 1, "further row of one answer": 1}


def test_the_corrected_assistments_file_joins_skills_by_underscores(read_files):
    log = ",order_id,user_id,problem_id,original,correct,skill_id\n0,1,a,p,1,1,3_14\n"
    assert rows(read_files(log)) == [("a", "p", "3;14", 1)]


def test_assistments_2012_as_published_has_its_row_id_twice(read_files):
    log = (
        "problem_log_id,problem_id,user_id,correct,skill_id,problemlogid\n9,p,a,1,7,9\n8,q,a,0,7,8"
    )
    assert rows(read_files(log)) == [("a", "q", "7", 0), ("a", "p", "7", 1)]


@pytest.mark.parametrize(
    "log",
    [
        "order_id,user_id,problem_id,correct,list_skill_ids,list_skills\n1,a,p,1,3;4,Add;Round",
        "uid,timestamp,solving_id,question_id,user_answer,correct,tags\na,1,1,p,b,1,3;4",
        "user_id,content_id,content_type_id,answered_correctly,tags\na,p,0,1,3 4",
    ],
    ids=["ASSISTments without skill builders", "EdNet in one table", "Riiid in one table"],
)
def test_a_known_export_may_hold_its_own_pupils_outcomes_and_skills(read_files, log):
    assert rows(read_files(log)) == [("a", "p", "3;4", 1)]


def test_assistments_2012_has_line_breaks_and_partial_credit(read_files):
    reading = read_files("""
        problem_log_id,skill,problem_id,user_id,start_time,end_time,correct,actions,skill_id
        1,Add,p,a,2012-09-28 15:11:27.5,2012-09-28 15:12:00,0.75,"---
        - ""3,5""
        ",7
        2,Add,q,a,2012-09-28 15:10:00,2012-09-28 15:13:00,1,x,7
    """)
    assert rows(reading) == [("a", "q", "7", 1), ("a", "p", "7", 0)]


@pytest.mark.parametrize(
    ("outcome", "right", "wrong", "model"),
    [
        ("First Attempt", "correct", "hint", "KC (Mine)"),
        ("Correct First Attempt", 1, 0, "KC(SubSkills)"),
    ],
)
def test_datashop_and_kdd_take_steps_as_exercises(read_files, outcome, right, wrong, model):
    header = (
        f"Anon Student Id|Problem Name|Step Name|Step Start Time|First Transaction Time|{outcome}"
    )
    log = f"""
        {header}|{model}|KC (Other)
        a|P1|"x|2010-01-01 10:05:00.0|.|{wrong}|.|z
        a|P1|y||2010-01-01 10:00:00.0|{right}|one~~two; or three|z
    """
    assert rows(read_files({"steps.txt": log.replace("|", "\t")})) == [
        ("a", "P1 / y", "one;two, or three", 1),
        ("a", 'P1 / "x', None, 0),
    ]


def test_a_quote_is_plain_text_in_datashop_even_in_the_name_of_a_skill_model(read_files):
    log = """
        Anon Student Id|Problem Name|Step Name|First Attempt|KC (5" or 'so'; a, b)|KC ("B")
        a|p|"x|correct|Add|
        a|p|y"|hint|Add|
    """
    expected = [("a", 'p / "x', "Add", 1), ("a", 'p / y"', "Add", 0)]
    assert rows(read_files(log.replace("|", "\t"))) == expected


def test_datashop_transactions_count_first_attempts_only(read_files):
    reading = read_files("""
        Anon Student Id,Time,Problem Name,Step Name,Attempt At Step,Outcome,KC (A),KC (A),KC (B)
        a,2010-01-01 10:00:00,P,s,1,INCORRECT,one,two,z
        a,2010-01-01 10:01:00,P,s,2,CORRECT,one,two,z
    """)
    assert rows(reading) == [("a", "P / s", "one;two", 0)]


EDNET = "timestamp,solving_id,question_id,user_answer\n1565096190868,1,q1,b\n1565096199000,2,q2,b\n"


def test_ednet_is_graded_by_its_questions(read_files):
    questions = "question_id,bundle_id,correct_answer,tags\nq1,b1,b,1;2\nq2,b1,c,-1\n"
    reading = read_files(
        {"KT1/u7.csv": EDNET + "1565096299000,3,q1,\n", "questions.csv": questions}
    )
    assert rows(reading) == [("u7", "q1", "1;2", 1), ("u7", "q2", None, 0)]
    assert reading.dropped == {"no outcome": 1}
    assert "u7" not in str([reading.sources(), reading.summary(), reading.notes])


def test_ednet_without_its_questions_is_refused(refusal):
    assert "questions.csv" in refusal({"u7.csv": EDNET})


def test_riiid_drops_lectures_and_counts_milliseconds(read_files):
    train = """
        row_id,timestamp,user_id,content_id,content_type_id,answered_correctly
        0,0,a,5,0,1
        1,30000,a,5,1,-1
        2,60000,a,6,0,0
    """
    questions = "question_id,bundle_id,correct_answer,part,tags\n5,5,0,1,4 1\n6,6,0,1,\n"
    lectures = "lecture_id,tag,part\n5,9,1\n"
    reading = read_files({"train.csv": train, "questions.csv": questions, "lectures.csv": lectures})
    assert rows(reading) == [("a", "5", "1;4", 1), ("a", "6", None, 0)]
    assert reading.answers["time"][1] == datetime(1970, 1, 1, 0, 1)
    assert reading.dropped == {"lecture": 1}


def test_a_log_is_read_even_if_it_is_named_like_a_companion_or_a_note(read_files):
    log = "pupil,exercise,correct\n{},p,1\n"
    assert len(read_files({"lectures.csv": log.format(1), "notes.csv": log.format(2)}).answers) == 2


def test_pykt_pads_spans_rows_and_repeats_an_answer_for_each_skill(read_files):
    reading = read_files("""
        fold,uid,questions,concepts,responses,selectmasks,is_repeat
        0,a,"1,1,2","5,5,6","0,1,1","1,1,1","0,0,0"
        0,a,"2,3,-1","7,0,-1","1,0,-1","1,1,-1","1,0,-1"
    """)
    assert [row[1:] for row in rows(reading)] == [
        ("1", "5", 0),
        ("1", "5", 1),
        ("2", "6;7", 1),
        ("3", "0", 0),
    ]


@pytest.mark.parametrize(
    ("log", "pupil", "exercises"),
    [
        ("0,a\n7,8\n1,2\n1,0\n1,b\n7\n1\n1\n", "a", "78"),
        ("a,2\n7,8\n1,2\n1,0\nNA\nNA\nb,1\n7\n1\n1\nNA\nNA\n", "a", "78"),
        ("2\n1,2,\n1,0,\n1\n1,\n1,\n", "log 1", "12"),
    ],
)
def test_blocks_of_three_four_or_six_lines_are_pupils(read_files, log, pupil, exercises):
    first, second, _ = rows(read_files(log))
    assert [first, second] == [(pupil, exercises[0], "1", 1), (pupil, exercises[1], "2", 0)]


def test_a_block_cut_short_is_refused(refusal):
    assert "line 5" in refusal("0,a\n7,8\n1,2\n1,0\n1,b\n7,8,9\n1,2,2\n1\n")


def test_forget_se_is_known_only_by_all_its_columns(read_files):
    reading = read_files("user_id,qid,sequence_id,log_id,correct\na,2,1,90,0.6\na,3,4,80,1\n")
    assert rows(reading) == [("a", "3", "4", 1), ("a", "2", "1", 0)]
    other = read_files("user_id,qid,sequence_id,correct\na,2,1,1\n")
    assert other.answers.columns == ["pupil", "exercise", "correct"]


def test_skills_may_come_from_a_table_of_exercises(read_files):
    log = "pupil,exercise,correct\na,p,1\na,q,0\n"
    reading = read_files({"log.csv": log, "items.csv": "id,skill\np,y\np,x\n"})
    assert rows(reading) == [("a", "p", "x;y", 1), ("a", "q", None, 0)]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("item_id,skill\nz,x\n", "none of them is in the logs"),
        ("login,item_id,skill,passed\na,p,x,1\nb,p,x,1\nc,p,x,0\n", "logs.columns.pupil"),
        ("b,p,1\nb,q,0\n", 'no "pupil" column'),
    ],
)
def test_no_table_beside_a_log_is_passed_over(refusal, other, cause):
    message = refusal({"log.csv": "pupil,exercise,correct\na,p,1\n", "other.csv": other})
    assert "other.csv" in message
    assert cause in message

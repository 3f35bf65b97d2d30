from datetime import datetime

import pytest


def log(*times, column="time"):
    rows = (f'a,{number},1,"{time}"' for number, time in enumerate(times))
    return "\n".join([f"pupil,exercise,correct,{column}", *rows])


@pytest.mark.parametrize(
    "time",
    [
        *("2024-02-27 15:04:00", "2024-02-27T15:04:00.000Z", "2024-02-27T16:04+01:00"),
        *("2024-02-27 10:04:00 -0500", "2024-02-27 15:04:00+00", "2024-02-27 15:04:00 UTC"),
        *("2024/02/27 15:04", "27.02.2024 15:04", "27/2/2024, 15:04:00", "2/27/2024 3:04 PM"),
        *("2/27/24 3:04:00\u202fpm", "27 Feb 2024 15:04", "February 27, 2024 at 3:04 PM"),
        *("Tue, 27 Feb 2024 15:04:00 GMT", "Tuesday, 27 February 2024, 3:04 PM"),
        *("1709046240", "1709046240000", "1709046240000000", "1709046240000000000"),
        *("1709046240.0", "45349.627777778", "45349,627777778", "20240227150400"),
    ],
)
def test_one_moment_is_the_same_however_it_is_written(read_files, time):
    answers = read_files({"1.csv": log(time), "2.csv": log("2025-01-01")}).answers
    assert answers["time"].to_list() == [datetime(2024, 2, 27, 15, 4), datetime(2025, 1, 1)]


def test_a_date_and_a_clock_make_one_time(read_files):
    answers = read_files("""
        pupil,exercise,correct,Date,Time
        a,p,1,28/02/2024,09:00
        a,q,1,27/02/2024,15:04
    """).answers
    assert answers["time"].to_list() == [datetime(2024, 2, 27, 15, 4), datetime(2024, 2, 28, 9)]


@pytest.mark.parametrize(
    ("times", "order", "first"),
    [
        (("03/04/2024", "05/04/2024"), "day-first", datetime(2024, 4, 3)),
        (("03/04/2024", "05/04/2024"), "month-first", datetime(2024, 3, 4)),
        (("24-02-27", "24-03-01"), "year-first", datetime(2024, 2, 27)),
    ],
)
def test_an_open_date_order_is_refused_until_it_is_set(read_files, refusal, times, order, first):
    assert "logs.date_order" in refusal(log(*times))
    assert read_files(log(*times), date_order=order).answers["time"][0] == first


@pytest.mark.parametrize("year", ["2024", "24"])
def test_one_date_anywhere_settles_the_order_of_all(read_files, year):
    answers = read_files({"1.csv": log(f"03/04/{year}"), "2.csv": log(f"13/04/{year}")}).answers
    assert answers["time"][0] == datetime(2024, 4, 3)


def test_dates_in_both_orders_are_refused(refusal):
    assert "line 3" in refusal(log("13/04/2024", "04/13/2024"))
    assert "logs.date_order" in refusal(log("13/04/2024"), date_order="month-first")


@pytest.mark.parametrize(
    "time", ["soon", "10:42", "March", "2024-02-30", "2024-02-27 25:00", "inf"]
)
def test_what_is_no_whole_time_is_refused(refusal, time):
    assert "line 3" in refusal(log("2024-02-27 10:00:00", time))


def test_ties_keep_file_order(read_files):
    assert read_files(log(9, 5, 9, 5)).answers["exercise"].to_list() == list("1302")


def test_times_that_are_all_equal_are_left_out(read_files):
    assert "time" not in read_files(log(0, 0)).answers


def test_the_unit_of_small_numbers_can_be_set(read_files):
    assert read_files(log(0, 2000), time_unit="ms").answers["time"][1].second == 2


def test_an_answer_without_a_time_stays_only_where_its_place_is_sure(read_files):
    assert read_files(log(1, "", 3)).answers["exercise"].to_list() == list("012")
    assert read_files(log(3, "", 1)).dropped == {"no time": 1}


def test_times_under_an_unknown_name_are_not_passed_over(read_files, refusal):
    text = log("2024-03-02 10:00", "2024-03-01 10:00", column="zeitpunkt")
    assert "logs.columns.time" in refusal(text)
    assert read_files(text, columns={"time": "zeitpunkt"}).answers["exercise"][0] == "1"
    assert read_files(text, columns={"time": []}).answers["exercise"][0] == "0"

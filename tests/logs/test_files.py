import gzip
import io
import subprocess
import sys
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import pytest
import xlsxwriter

from lookahead.logs import limits
from lookahead.logs.files import find_logs

HEAD = "pupil,exercise,correct,skill\n"
LOG = HEAD + "007,p,1,Brüche\n"
ROWS = [("007", "p", "Brüche", 1)]


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items():
                sheet.write_row(number - 1, 0, row)
    return content.getvalue()


def test_notes_and_leavings_are_not_logs(tmp_path):
    clutter = ["README.md", "readme.txt", ".gitkeep", "~$a.xlsx", "a.csv.dvc", ".git/a.csv"]
    logs = ["a-9.csv", "a-10.csv", "notes/b.parquet"]
    for name in clutter + logs:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_logs(tmp_path) == [tmp_path / name for name in logs]
    assert find_logs(tmp_path / "absent") == []


def test_finding_logs_does_not_import_polars():
    code = (
        "import sys, lookahead.logs.files, lookahead.logs.settings; print('polars' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a [1].CSV", LOG.encode("cp1252")),
        ("a.txt", LOG.replace(",", "\t").encode("utf-16")),
        ("a.csv", "sep=;\n" + LOG.replace(",", ";") + " \n;;;\n"),
        ("a.csv", LOG.replace(",", ", ").replace("\n", "\r").encode()),
        ("a.csv.gz", gzip.compress(LOG.encode(), mtime=0)),
        ("a.zip", zipped({"x/a.csv": LOG, "__MACOSX/x/._a.csv": "?", "README.txt": "?"})),
        ("a.jsonl", '{"pupil": "007", "exercise": "p", "correct": true, "skill": ["Brüche"]}'),
        ("a.json", '[{"pupil": "007", "exercise": "p", "correct": 1.0, "skill": "Brüche"}]'),
    ],
    ids=range(8),
)
def test_every_kind_of_file_gives_the_same_answers(read_files, name, content):
    assert read_files({name: content}).answers.rows() == ROWS


@pytest.mark.parametrize(("header", "row"), [("", ","), (",", "")])
def test_the_header_or_every_row_may_end_in_a_spare_separator(read_files, header, row):
    log = f"pupil,exercise,correct{header}\na,p,1{row}\na,q,0{row}\n"
    assert read_files(log).answers.rows() == [("a", "p", 1), ("a", "q", 0)]


@pytest.mark.parametrize("rows", ["a,p,1,\na,1,0,1,", "a,1,0,1,\na,p,1,"])
def test_a_stray_separator_does_not_pass_for_a_spare_one(refusal, rows):
    assert "line 3" in refusal(f"pupil,exercise,correct,remark\n{rows}\n")


def test_python_ends_only_after_a_thread_has_let_go_of_what_it_was_lent():
    script = """if True:
        import threading, time
        from lookahead.logs.lending import lent
        def hold(thing):
            time.sleep(0.1)
            print("let go", flush=True)
        threading.Thread(target=hold, args=[lent(lambda: 0)], daemon=True).start()
    """
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"let go"


def test_another_encoding_can_be_set(read_files):
    log = {"a.csv": (HEAD + "a,p,1,Дроби\n").encode("cp1251")}
    assert read_files(log, encoding="cp1251").answers["skill"][0] == "Дроби"


def test_bytes_that_are_not_in_the_encoding_are_refused_where_they_matter(read_files, refusal):
    assert "line 2" in refusal({"a.csv": LOG.encode("cp1252")}, encoding="utf-8")
    unused = LOG.replace("skill", "remark").encode("cp1252")
    assert len(read_files({"a.csv": unused}, encoding="utf-8").answers) == 1


def test_long_whole_numbers_in_json_stay_distinct(read_files):
    ids = [2**53, 2**53 + 1, 10**19 + 1, 10**19 + 2]
    log = "\n".join(f'{{"pupil": {each}, "exercise": 1, "correct": 1}}' for each in ids)
    assert set(read_files({"a.jsonl": log}).answers["pupil"]) == set(map(str, ids))


def test_typed_columns_mean_what_their_text_would(read_files):
    time = pl.Series([datetime(2024, 3, 1, 11), datetime(2024, 3, 1, 10)])
    table = {"pupil": [7.0, 7.0], "exercise": [1, 2], "correct": [True, False]}
    content = io.BytesIO()
    pl.DataFrame(table | {"time": time.dt.replace_time_zone("Europe/Paris")}).write_parquet(content)
    first = read_files({"a.parquet": content.getvalue()}).answers.row(0)
    assert first == ("7", "2", 0, datetime(2024, 3, 1, 9))


def test_a_workbook_is_read_on_every_sheet_that_holds_answers(read_files):
    header = ["pupil", "exercise", "correct", "time"]
    may, june = datetime(2024, 5, 3, 10, 42), datetime(2024, 6, 3, 10, 42)
    book = workbook(
        cover={1: ["Class 4b"]},
        june={1: ["Results"], 3: header, 4: [7, "007", True, june]},
        may={1: header, 2: [7, 12, 0, may]},
    )
    assert read_files({"a.xlsx": book}).answers.rows() == [
        ("7", "12", 0, may),
        ("7", "007", 1, june),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", HEAD, "no answers"),
        ("a.csv", HEAD.strip(), "no answers"),
        ("a.csv", LOG + "8,p", "line 3: the table has 4 columns, but this row has 2"),
        ("a.csv", LOG + "8,p,1,x,y\n", "line 3: the table has 4 columns, but this row has 5"),
        ("a.csv", LOG + '8,p,1,"x\n9,p,1,y\n', "line 3: a quote is opened and not closed"),
        ("a.csv", "pupil,exercise\na,p\n", 'no "correct" column'),
        ("a.csv", bytes(range(256)), "logs.encoding"),
        ("a.csv.gz", gzip.compress(LOG.encode(), mtime=0)[:-12], "cannot be read"),
        ("a.zip", zipped({"a.csv": LOG})[:-30], "cannot be read"),
        ("a.parquet", LOG, "cannot be read"),
        ("a.xlsx", zipped({"a.csv": LOG}), "cannot be read"),
        ("a.xlsx", workbook(s={3: ["pupil", "item", "correct"], 5: [1, 1, 9]}), "row 5"),
        ("a.jsonl", '{"pupil": 1}\n{"pupil"', "line 2"),
    ],
    ids=range(14),
)
def test_a_faulty_file_is_refused_by_name_and_cause(refusal, name, content, cause):
    message = refusal({name: content})
    assert name in message
    assert cause in message


def test_a_line_past_the_limit_is_refused(refusal):
    log = LOG + "8,p,1,x\n" * 60 + "8,p,1," + "x" * 3 * limits.LONGEST_LINE
    assert "line 63: longer than the limit" in refusal({"a.csv": log.encode()})


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx"])
def test_a_file_that_unpacks_past_the_limit_is_refused(refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "HARMLESS_UNPACKED", 1000)
    log = LOG + "8,p,1,x\n" * 200_000
    content = gzip.compress(log.encode()) if name.endswith("gz") else zipped({"a.csv": log})
    assert "unpacks to more than" in refusal({name: content})


@pytest.mark.parametrize("limit", ["MOST_EXERCISES", "MOST_SKILLS", "MOST_SKILLS_OF_ONE_EXERCISE"])
def test_a_catalogue_past_a_limit_is_refused(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "more than the limit of 1" in refusal(HEAD + "a,p,1,x\na,q,1,x\nb,p,1,y\n")


def test_a_stray_value_in_a_sheets_far_corner_is_refused(refusal):
    book = workbook(s={1: ["pupil", "item", "correct"], 1_000_000: [None] * 200 + ["x"]})
    assert "column GS and row 1,000,000" in refusal({"a.xlsx": book})

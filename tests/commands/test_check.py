import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lookahead import InputError, read_logs
from lookahead.cli import app

LOG = """Login,exercise,skill,correct,time
007,p,Área,3,2024-03-01 10:05:00
007,q,Área;b,1,2024-03-01 10:00:00.5
7,p,Área,,2024-03-01 10:00:00
"""
PARAMS = "logs:\n  pass_mark: 3\n  columns:\n    pupil: Login\n"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data/raw").mkdir(parents=True)
    Path("data/raw/log.csv").write_text(LOG, "utf-8")
    Path("params.yaml").write_text(PARAMS)


def check(*arguments):
    return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False).stdout


def test_a_study_is_read_with_its_own_settings():
    counts = {"answers": 2, "pupils": 1, "exercises": 2, "skills": 2, "correct": 1}
    assert json.loads(check("--json")) == counts | {"dropped": {"no outcome": 1}}


def test_options_change_the_settings():
    assert json.loads(check("--json", "--pass-mark", "1"))["correct"] == 2
    assert "Times       none" in check("--column", "time=")


def test_a_wrong_option_is_refused_by_name():
    with pytest.raises(InputError, match=r"logs\.date_order"):
        check("--date-order", "dmy")


def test_the_overview_names_columns_drops_target_and_shortfall():
    text = check()
    for fact in ("Login", "1 row: no outcome", "Target      Área (2 exercises", "Enough data no"):
        assert fact in text


def test_a_log_without_skills_is_still_readable():
    assert "Target      none" in check("--column", "skill=")


def test_a_target_is_found_however_an_editor_stores_its_accents():
    Path("params.yaml").write_text("target_skill: A\u0301rea\n" + PARAMS, "utf-16")
    assert "Target      Área" in check()


@pytest.mark.parametrize("name", ["answers.csv", "answers.parquet"])
def test_the_table_written_reads_back_the_same(name):
    check("--out", name)
    assert read_logs(name).equals(read_logs("data/raw", pass_mark=3, columns={"pupil": "Login"}))


@pytest.mark.parametrize("name", ["data/raw/log.csv", "data/raw/answers.csv"])
def test_the_table_never_replaces_or_joins_the_logs(name):
    with pytest.raises(InputError, match="--out"):
        check("--out", name)
    assert [file.read_text("utf-8") for file in Path("data/raw").iterdir()] == [LOG]


def run(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_a_refusal_is_a_message_and_a_failure():
    done = run("from lookahead.cli import main; main()", "check", "absent.csv")
    assert (done.returncode, done.stderr) == (1, "absent.csv: there is no such file or folder.\n")


def test_check_never_imports_torch():
    code = "import sys; from lookahead.cli import app; app(['check'], standalone_mode=False)"
    assert run(f"{code}; print('torch' in sys.modules)").stdout.endswith("\nFalse\n")

from pathlib import Path

import pytest

from lookahead import InputError, read_logs

SHARED = Path(__file__).parents[3] / "shared"

pytestmark = pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")


def histories(path):
    """Each pupil's outcomes, and which of their exercises others met too, whatever the ids."""
    answers = read_logs(path)
    popularity = dict(answers["exercise"].value_counts().rows())
    return sorted(
        [
            (popularity[exercise], correct)
            for exercise, correct in part["exercise", "correct"].rows()
        ]
        for part in answers.partition_by("pupil")
    )


@pytest.mark.parametrize(
    "name",
    [
        *("spreadsheet.csv", "opaque-ids.csv", "overlapping", "assistments2009.csv"),
        *("assistments2012.csv", "datashop-student-step.txt", "kddcup2010.txt", "ednet", "riiid"),
        *("pykt-sequences.csv", "four-line.csv"),
    ],
)
def test_every_export_holds_the_same_class(name):
    assert histories(SHARED / "exports" / name) == histories(SHARED / "exports/clean.csv")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut-short.csv", "cut short"),
        ("day-or-month.csv", "logs.date_order"),
        ("header-only.csv", "no answers"),
        ("marks-out-of-five.csv", "logs.pass_mark"),
        ("no-outcome.csv", "right or wrong"),
    ],
)
def test_faulty_exports_are_refused(name, cause):
    with pytest.raises(InputError, match=f"(?s){name}.*{cause}"):
        read_logs(SHARED / "exports/refused" / name)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("exports/clean.csv", (240, 12, 30)),
        ("data/ednet-5k.csv.gz", (222_141, 5_002, 10_779)),
        ("data/ednet-1k-timed.tsv", (87_210, 1_000, 11_640)),
        ("data/ednet-kt1-raw", (1_082, 1, 926)),
        ("data/spanish.tsv", (103_561, 37, 409)),
        ("data/forget_se.csv", (10_873, 186, 56)),
    ],
)
def test_logs_have_their_known_counts(name, counts):
    answers = read_logs(SHARED / name)
    assert (len(answers), answers["pupil"].n_unique(), answers["exercise"].n_unique()) == counts

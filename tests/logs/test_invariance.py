"""How a log is shuffled, cut or spelt never changes its answer table."""

import csv
import gzip
import io
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from lookahead import read_logs

HEADERS = [
    ("pupil", "exercise", "skill", "correct", "time"),
    ("Student ID", "Question ID", "KC", "Is Correct", "Timestamp"),
]
START = datetime(2024, 2, 13, 23, 50)  # Each day up to the 29th settles the date order.

ids = st.sampled_from(["7", "007", "7.0", "NA", "a,b", "a;b", 'say "hi"', "Zoë", "a|b", "x\ny"])
skills = st.sampled_from([None, "x", "x;y", "Área, perímetro"])
minutes = st.integers(0, 20_000)
answers = st.tuples(ids, ids, skills, st.integers(0, 1), minutes)
logs = st.lists(answers, min_size=2, max_size=25, unique_by=lambda answer: answer[-1])
dialects = st.fixed_dictionaries(
    {
        "header": st.sampled_from(HEADERS),
        "delimiter": st.sampled_from(",;\t|"),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "outcomes": st.sampled_from([("0", "1"), ("FALSE", "TRUE"), ("0.0", "1.0")]),
        "time": st.sampled_from(["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%d %b %Y %I:%M %p"]),
        "suffix": st.sampled_from([".csv", ".csv.gz"]),
    }
)


def write(stem, rows, *, header, encoding, outcomes, time, suffix, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **dialect)
    writer.writerow(header)
    writer.writerows((*row[:3], outcomes[row[3]], row[4].strftime(time)) for row in rows)
    content = text.getvalue().encode(encoding)
    stem.with_suffix(suffix).write_bytes(gzip.compress(content) if "gz" in suffix else content)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(logs, st.data())
def test_shuffling_splitting_and_respelling_change_nothing(log, data):
    rows = [(*answer[:4], START + timedelta(minutes=answer[4])) for answer in log]
    shuffled = data.draw(st.permutations(rows))
    cuts = sorted(data.draw(st.sets(st.integers(1, len(rows) - 1), max_size=2)))
    overlap = data.draw(st.integers(0, 2))
    with TemporaryDirectory() as folder:
        for number, (start, end) in enumerate(zip([0, *cuts], [*cuts, len(rows)], strict=True)):
            write(
                Path(folder, f"part{number}"),
                shuffled[start : end + overlap],
                **data.draw(dialects),
            )
        table = read_logs(folder)
    expected = sorted(rows, key=lambda row: (row[0], row[4]))
    assert [tuple(map(row.get, HEADERS[0])) for row in table.to_dicts()] == expected

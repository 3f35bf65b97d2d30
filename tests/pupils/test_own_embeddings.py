import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit

from lookahead import InputError
from lookahead.logs.log import Catalogue
from lookahead.pupils.own_embeddings import read_kt

CATALOGUE = Catalogue(["007", "7", "Brüche"], ["a"], np.zeros((3, 1), np.int32))
CSV = "x,exercise,y,bias\n0.5,7,0,-1\n1,Brüche,2,0\n9,unused,9,9\n0.25,007,3,1.5\n"
TABLE = pl.read_csv(CSV.encode(), schema_overrides={"exercise": pl.String})


def written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def read(folder, name, content):
    (folder / name).write_bytes(content)
    return read_kt(folder / name, CATALOGUE, step=0.1)


FILES = {
    "plain.csv": CSV.encode(),
    "excel.csv": f"Vectors\n{CSV};;;\n".replace(",", ";").replace(".", ",").encode("cp1252"),
    "pandas.csv": pd.DataFrame(TABLE.to_dict(as_series=False)).assign(skill=4).to_csv().encode(),
    "typed.parquet": written(TABLE.write_parquet),
    "sheet.xlsx": written(TABLE.write_excel),
}


@pytest.mark.parametrize("name", FILES)
def test_rows_are_matched_by_id_and_used_as_they_are(tmp_path, name):
    kt = read(tmp_path, name, FILES[name])
    assert kt.embedding.tolist() == [[0.25, 3], [0.5, 0], [1, 2]]
    assert kt.chances(kt.start(1), np.arange(3))[0] == pytest.approx(expit([1.5, -1, 0]))
    assert kt.update(kt.start(1), np.array([2]), np.ones(1))[0] == pytest.approx([0.05, 0.1])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CSV.replace("0.5,", "-0.5,"), 'exercise "7": "x" is "-0.5"'),
        (CSV.replace("1.5", "nan"), 'exercise "007": "bias" is "nan"'),
        (CSV.replace(",2,", ",,"), 'exercise "Brüche": "y" is ""'),
        (CSV.replace("unused", "7"), 'more than one row for the exercise "7"'),
        (CSV.replace("007", "07"), 'no row for 1 .* "007"'),
        (CSV.replace("bias", "b"), 'needs the columns .* "y", "b"'),
        ("exercise,bias\n7,1\n", "one for each place"),
        (CSV[:-9], "line 5.*cut short"),
        ("exercise,bias,x\n", "no rows"),
        ("", "is empty"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"vectors.csv.*{cause}"):
        read(tmp_path, "vectors.csv", content.encode())

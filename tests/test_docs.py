"""Each page's Python examples run, in order and as one script, in the folder of a finished study.

To exempt one, put `<!-- not run: the reason -->` on the line above it.
"""

import re
import sys

import pytest

from lookahead import read_logs
from tests.pipeline.studies import CHECKOUT, finished_study

EXAMPLE = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```python\n(.*?)^```", re.S | re.M)


def script_of(page):
    return "\n".join(code for exempt, code in EXAMPLE.findall(page) if not exempt)


PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SCRIPTS = {page.name: script_of(page.read_text(encoding="utf-8")) for page in PAGES}


def test_examples_are_found_unless_they_are_exempt():
    page = "```python\na\n```\n<!-- not run: why -->\n```python\nb\n```\n```yaml\nc\n```\n"
    assert script_of(page * 2).split() == ["a", "a"]
    assert SCRIPTS["research.md"]


@pytest.mark.pipeline
@pytest.mark.parametrize("page", [name for name, script in SCRIPTS.items() if script])
def test_a_pages_examples_run(page, tmp_path, tmp_path_factory):
    study = finished_study(tmp_path_factory).copy(tmp_path / "study")
    answers = read_logs(study / "data/raw")
    for name in ("export.csv", "history.csv"):
        answers.write_csv(study / name)
    study.run(sys.executable, "-c", SCRIPTS[page])

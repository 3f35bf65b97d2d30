"""The report in a real browser, for every outcome and for awkward names."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape
from pathlib import Path
from typing import get_args

import polars as pl
import pytest

from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.stages import publish
from lookahead.study.verdict import Outcome
from tests.pipeline.studies import finished_study

pytestmark = pytest.mark.pipeline

AWKWARD = ["=1+1 <script>alert(1)</script>", "$5 & $10 _x^", "Дроби " + "long" * 40]
# The page allows no script of its own, so another one frames it and takes its measures.
FRAME = """<iframe src="report.html" style="width: %dpx; height: 800px; border: 0" onload="
const page = this.contentDocument, top = one => one.getBoundingClientRect().top;
document.title = JSON.stringify({
    width: page.documentElement.scrollWidth,
    broken: [...page.images].filter(image => !image.naturalWidth).length,
    images: page.images.length,
    scripts: page.scripts.length,
    firstScreen: Math.max(...[...page.querySelectorAll('header dd, header img')].map(top)),
    words: page.querySelector('header').textContent.replace(/\\s+/g, ' '),
})"></iframe>"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return finished_study(tmp_path_factory)


def in_chromium(folder, width):
    (folder / "frame.html").write_text(FRAME % width)
    options = "--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"
    offline = "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"
    command = ["chromium", *options, *offline, f"--user-data-dir={folder / 'profile'}"]
    page = subprocess.run(
        [*command, (folder / "frame.html").as_uri()], capture_output=True, check=True
    )
    return json.loads(unescape(re.search(r"<title>(.*)</title>", page.stdout.decode())[1]))


def republish(finished, folder, outcome):
    """The tiny study's report, with awkward skills and with this outcome."""
    work = shutil.copytree(finished / "results/work/sequencing", folder / "work")
    log, target = Log.load(work / "answers"), Target.load(work / "target")
    skills = AWKWARD[-target.skill :] + AWKWARD[: -target.skill]
    replace(log, catalogue=replace(log.catalogue, skills=skills)).save(work / "answers")
    replace(target, name=AWKWARD[0]).save(work / "target")
    ruling = json.loads((work / "verdict/verdict.json").read_bytes())
    gain = {"better": 0.123, "worse": -0.123, "no_detectable_difference": 0.004}.get(outcome)
    ruling["verdict"] |= {
        "outcome": outcome,
        "lookahead_helps": outcome == "better",
        "horizon": gain and 4,
        "judge": gain and "logistic",
        "gain": gain,
        "gain_low": gain and gain - 0.05,
        "gain_high": gain and gain + 0.05,
        "pupils_per_arm": 1234 if outcome == "better" else None,
    }
    (work / "verdict/verdict.json").write_text(json.dumps(ruling))
    inputs = {
        name: work / name for name in ("answers", "target", "scores", "comparison", "verdict")
    }
    fits = {name: work / name / "teach" for name in ("logistic", "bkt")}
    publish.run(folder, **inputs, **fits, thesis=[], settings={"target_skill": AWKWARD[0]})
    return folder / "public"


EXPECTED = {
    "better": ["Looking 4 exercises ahead", "12.3 more", "7.3 to 17.3", "1,234 pupils in each arm"],
    "no_detectable_difference": ["No policy is detectably better", "Do not run an A/B test"],
    "worse": ["would teach less", "12.3 fewer", "Do not run an A/B test"],
    "not_enough_data": ["cannot say", "Collect more"],
}


@pytest.mark.parametrize("outcome", get_args(Outcome))
def test_the_first_screen_answers_the_question_and_names_stay_text(finished, tmp_path, outcome):
    public = republish(finished, tmp_path, outcome)
    laptop, phone = in_chromium(public, 1280), in_chromium(public, 360)
    for words in [*EXPECTED[outcome], AWKWARD[0]]:
        assert words in laptop["words"]
    assert "None" not in laptop["words"]
    assert laptop["firstScreen"] < 650
    assert phone["width"] <= 360
    assert (laptop["images"], laptop["broken"], laptop["scripts"]) == (9, 0, 0)

    assert "&lt;script&gt;" in (public / "figures/prerequisites.svg").read_text()
    skills = pl.read_csv(public / "tables/skills_by_step.csv")["skill"]
    assert f"'{AWKWARD[0]}" in skills
    assert not skills.str.starts_with("=").any()


def test_the_page_needs_no_other_file(finished):
    page = (finished / "results/report.html").read_text()
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}


def test_every_figure_has_both_formats_and_its_numbers(finished):
    stems = {file.stem for file in (finished / "results/figures").iterdir()}
    assert len(stems) > 10
    for stem in stems:
        for file in (f"figures/{stem}.png", f"figures/{stem}.svg", f"tables/{stem}.csv"):
            assert Path(file) in finished.results()


def test_no_pupil_id_or_file_name_is_published(finished):
    ids = pl.read_csv(finished / "data/raw/*.csv")["pupil"].unique()
    private = re.compile("|".join([*ids, "north", "south"]).encode())
    assert [name for name, content in finished.results().items() if private.search(content)] == []


def test_the_metrics_keep_their_contract_and_the_run_ends_with_the_verdict(finished):
    metrics = json.loads((finished / "results/metrics.json").read_bytes())
    assert metrics["logs"]["answers"] == 500 * 80
    for model in ("kt", "dkt", "logistic", "bkt"):
        assert 0.5 < metrics["pupil_models"][model]["auc"] < 1
        assert abs(metrics["pupil_models"][model]["bias"]) < 0.2
    keys = {"outcome", "policy", "horizon", "lookahead_helps", "gain", "gain_low", "gain_high"}
    assert keys <= metrics["verdict"].keys()
    terminal = (finished.folder.parent / "terminal.txt").read_text()
    assert re.search(
        rf"(?s)Verdict: {metrics['verdict']['outcome']}.*results/report.html", terminal
    )
    if metrics["verdict"]["outcome"] != "better":
        assert "is the 80% rule" in (finished / "results/policy/README.txt").read_text()

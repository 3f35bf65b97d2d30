"""The sdist and the wheel, built from a checkout that holds logs and results."""

import shutil
import sys
import tarfile
import zipfile

import pytest

from tests.pipeline.studies import FIGURES, Study, copy_of_checkout

pytestmark = pytest.mark.pipeline

PRIVATE = ["data/raw", "data", "results/policy", "logs", ".dvc/cache", ".snakemake", "."]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """As pip does it, the wheel is built from the sdist."""
    source = copy_of_checkout(tmp_path_factory.mktemp("source")).folder
    for folder in PRIVATE:
        (source / folder).mkdir(parents=True, exist_ok=True)
        (source / folder / "private.csv").touch()
    Study(source).run(sys.executable, "-m", "build", "--no-isolation")
    return source / "dist"


def test_neither_package_holds_logs_or_results(built):
    with tarfile.open(*built.glob("*.tar.gz")) as sdist, zipfile.ZipFile(*built.glob("*.whl")) as w:
        for names in (sdist.getnames(), w.namelist()):
            assert any(name.endswith("lookahead/cli.py") for name in names)
            assert [name for name in names if "private" in name] == []


def test_a_study_made_by_the_wheel_is_the_checkouts_study(built, finished, tmp_path):
    site = tmp_path / "site"
    shutil.unpack_archive(*built.glob("*.whl"), site, "zip")
    from_wheel = {"PYTHONPATH": str(site)}
    Study(tmp_path, from_wheel).run("lookahead", "init", "new", "--example", "prerequisite")
    new = Study(tmp_path / "new", from_wheel)

    ours = set(finished.run("git", "ls-files").split()) - {"dvc.lock"}
    assert set(new.run("git", "ls-files", "--others", "--exclude-standard").split()) == ours
    assert f"{site}/lookahead/template/workflow" in new.run(
        "python", "-c", "from lookahead.pipeline.template import RULES; print(RULES)"
    )
    # The same keys: so the wheel has all the rules, code and page templates that the checkout has.
    copy = finished.copy(tmp_path / "copy", **from_wheel)
    assert "Nothing to be done" in copy.run(*FIGURES)

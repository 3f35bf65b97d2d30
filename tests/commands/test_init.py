import subprocess

import pytest
from ruamel.yaml import YAML

from lookahead.commands.init import init
from lookahead.errors import InputError
from lookahead.pipeline.params import read_settings


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        (None, None),
        ("prerequisite", "prerequisite"),
        ("null", "null-effect"),
        ("no_prerequisite", "no-prerequisite"),
    ],
)
def test_the_study_asks_for_the_example_that_was_named(tmp_path, given, kind):
    init(tmp_path / "new/study", given)
    assert read_settings([tmp_path / "new/study/params.yaml"]).example.kind == kind


def test_an_unknown_example_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match='Did you mean "mastery"'):
        init(tmp_path / "study", "mastry")
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("name", ["params.yaml", ".gitignore", "data"])
def test_a_file_in_the_way_is_named_and_kept(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        init(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_logs_already_there_are_kept_and_stay_out_of_git(tmp_path):
    private = ["data/raw/a.csv", "data/b.csv", "results/work/c", "logs/d", ".dvc/cache/e"]
    for file in (tmp_path / name for name in private):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("pupils")
    init(tmp_path)
    assert all((tmp_path / name).read_text() == "pupils" for name in private)
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    seen = set(subprocess.check_output(listing, cwd=tmp_path, text=True).split())
    assert {"params.yaml", "data/raw.dvc", ".dvc/config"} <= seen
    assert not seen & set(private)


def test_a_study_inside_a_repository_joins_it(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    init(tmp_path / "study")
    assert not (tmp_path / "study/.git").exists()


def test_dvc_depends_only_on_what_the_folder_has_or_dvc_makes(tmp_path):
    init(tmp_path)
    stages = YAML().load(tmp_path / "dvc.yaml")["stages"]
    needed = {dep for stage in stages.values() for dep in stage.get("deps", [])}
    assert {dep for dep in needed if not (tmp_path / dep).exists()} == {*stages["prepare"]["outs"]}

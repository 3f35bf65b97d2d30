import pytest

from tests.pipeline.studies import Study, finished_study


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    return finished_study(tmp_path_factory)


@pytest.fixture
def study(finished, tmp_path):
    """A copy of the finished study, to change at will."""
    return finished.copy(tmp_path / "study")


@pytest.fixture
def clone(finished, tmp_path):
    """What git alone carries of the finished study."""
    Study(tmp_path).run("git", "clone", finished.folder, "clone")
    return Study(tmp_path / "clone")

from textwrap import dedent

import pytest

from lookahead import InputError
from lookahead.logs.reading import read
from lookahead.logs.settings import LogSettings


@pytest.fixture
def read_files(tmp_path):
    """Write files, given as text or bytes by name, into a fresh folder and read it."""

    def read_files(files, **options):
        folder = tmp_path / f"raw{len(list(tmp_path.iterdir()))}"
        for name, content in ({"log.csv": files} if isinstance(files, str) else files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            (folder / name).write_bytes(
                dedent(content).lstrip("\n").encode() if is_text else content
            )
        return read([folder], LogSettings(**options))

    return read_files


@pytest.fixture
def refusal(read_files):
    def refusal(files, **options):
        with pytest.raises(InputError) as caught:
            read_files(files, **options)
        return str(caught.value)

    return refusal

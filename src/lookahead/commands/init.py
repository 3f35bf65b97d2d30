"""`lookahead init`: a study folder that needs no checkout."""

import re
from io import StringIO
from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option
lazy from dulwich.errors import NotGitRepository
lazy from dulwich.repo import Repo
lazy from ruamel.yaml import YAML

from lookahead.errors import InputError, did_you_mean
from lookahead.pipeline.source import RAW
from lookahead.pipeline.template import TEMPLATE
from lookahead.schools.settings import Kind

KINDS = get_args(Kind)
COPIED = [
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    ".gitignore",
    "data/README.md",
    "plugins/README.md",
    "profiles/*/config.yaml",
    "workflow/configs/*.yaml",
]
SNAKEFILE = """\
# The rules come with the installed package. Settings are in params.yaml.
from lookahead.pipeline.template import RULES


include: RULES


workflow.default_target = "results/figures"
"""
NO_LOGS_YET = "outs:\n- hash: md5\n  path: raw\n"


def init(
    folder: Annotated[Path, Argument(help="By default, this folder.")] = Path(),
    example: Annotated[
        str | None, Option(metavar="KIND", help=f"Study a simulated school: {', '.join(KINDS)}.")
    ] = None,
) -> None:
    """Make a study folder. Nothing that is already there is changed."""
    kind = None if example is None else _kind(example)
    files = {folder / name: text for name, text in _files(kind).items()}
    if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
        raise InputError(f"Nothing was written, because these exist: {', '.join(taken)}.")
    try:
        for parent in [folder / RAW, *(path.parent for path in files)]:
            parent.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename} cannot be made: {error.strerror}.") from None
    _put_under_git(folder)
    first = f"It studies a simulated school ({kind})." if kind else f"Put your logs in its {RAW}."
    print(f"Made a study in {folder.resolve()}. {first} Then, in that folder, run:")
    print("\n    snakemake --cores all results/figures")


def _kind(given: str) -> str:
    kind = "null-effect" if given == "null" else given.replace("_", "-")
    if kind not in KINDS:
        hint = did_you_mean(kind, KINDS)
        raise InputError(f'"{given}" is not an example.{hint} There are {", ".join(KINDS)}.')
    return kind


def _files(kind: str | None) -> dict[Path, str]:
    sources = [source for name in [*COPIED, "params.yaml"] for source in TEMPLATE.glob(name)]
    files = {path.relative_to(TEMPLATE): path.read_text(encoding="utf-8") for path in sources}
    params = Path("params.yaml")
    files[params] = re.sub(r"(?m)^(  kind: ).*", rf"\1{kind or 'null'}", files[params], count=1)
    return files | {
        Path("Snakefile"): SNAKEFILE,
        Path("dvc.yaml"): _dvc_stages(),
        RAW.with_suffix(".dvc"): NO_LOGS_YET,
    }


def _dvc_stages() -> str:
    """The checkout's stages, less the study that reads no logs and the code that is not here."""
    yaml, text = YAML(), StringIO()
    yaml.indent(sequence=4, offset=2)
    pipeline = yaml.load(TEMPLATE / "dvc.yaml")
    del pipeline["stages"]["approximators"]
    for code in ("workflow/rules", "src/lookahead"):
        pipeline["stages"]["sequencing"]["deps"].remove(code)
    yaml.dump(pipeline, text)
    return text.getvalue()


def _put_under_git(folder: Path) -> None:
    """DVC works only inside a git repository."""
    try:
        Repo.discover(folder.resolve()).close()
    except NotGitRepository:
        Repo.init(folder).close()

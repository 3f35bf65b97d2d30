"""A peer that lives in .venv-peers, as a process that answers requests."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
SCRIPTS = Path(__file__).parent / "peers"


@contextmanager
def peer(script: str, arrays: dict[str, Any]) -> Iterator[Callable[..., Any]]:
    """Start a script of peers/ on these arrays. Yields `ask(function, *arguments)`."""
    if not PEER_PYTHON.exists():
        raise SystemExit(f"{PEER_PYTHON} is missing. `make bench` builds it.")
    with TemporaryDirectory() as folder:
        np.savez(Path(folder, "given.npz"), **arrays)
        command, pipe = [PEER_PYTHON, SCRIPTS / script, "given.npz"], subprocess.PIPE
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as child:

            def ask(*request: Any) -> Any:
                print(json.dumps(request), file=child.stdin, flush=True)
                for line in child.stdout:
                    if line.startswith("reply "):  # Libraries print lines of their own.
                        return json.loads(line.removeprefix("reply "))
                raise SystemExit(f"{script} ended with status {child.wait()}.")

            yield ask

"""One job of one rule: where its files go, and the stamp that vouches for them."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lookahead.pipeline.hashes import RememberedHashes, hash_file, hash_value

STATE = Path(".snakemake/lookahead")
FAILURES = STATE / "failures.txt"
PUBLIC = "public"  # What a stage writes under this folder goes directly under the results.


@dataclass(frozen=True)
class Job:
    stage: str
    name: str
    key: str
    results: str
    arguments: dict[str, Any]
    upstream: list[str]  # The stamps of the jobs whose files it reads.

    @property
    def folder(self) -> Path:
        return Path(self.results, "work", self.name)

    @property
    def stamp(self) -> Path:
        return self.folder / f"{self.key}.stamp"

    @property
    def scratch(self) -> Path:
        return Path(self.results, ".scratch", self.name)

    def save(self) -> None:
        """Leave the arguments in a file, so that no user's text passes through a shell."""
        (STATE / f"{self.key}.json").write_text(json.dumps(asdict(self), indent=1))

    @staticmethod
    def load(stamp: Path) -> Job:
        return Job(**json.loads((STATE / f"{stamp.stem}.json").read_bytes()))

    def deliver(self, out: Path) -> None:
        """Rename the finished files into place, and write the stamp last."""
        public = out / PUBLIC
        moves = {path: Path(self.results, path.name) for path in sorted(public.glob("*"))}
        files = {}
        for source, place in {**moves, out: self.folder}.items():
            for file in filter(Path.is_file, [source, *source.rglob("*")]):
                files[(place / file.relative_to(source)).as_posix()] = hash_file(file)
            if place.is_dir():
                shutil.rmtree(place)
            place.parent.mkdir(parents=True, exist_ok=True)
            source.replace(place)
        draft = self.scratch / "stamp"
        draft.write_text(json.dumps({"files": files, "read": self._read()}, sort_keys=True))
        draft.replace(self.stamp)

    def is_current(self, hashes: RememberedHashes) -> bool:
        """Whether the stamp exists, and neither its files nor those that it read have changed."""
        try:
            stamped = json.loads(self.stamp.read_bytes())
            return stamped["read"] == self._read() and all(
                hashes.of(Path(file)) == digest for file, digest in stamped["files"].items()
            )
        except OSError, ValueError, KeyError:
            return False

    def _read(self) -> str:
        return hash_value([Path(stamp).read_text() for stamp in self.upstream])

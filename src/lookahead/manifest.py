"""What an exported policy says about itself. The other files of its folder are its parts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookahead import storage
from lookahead.errors import InputError
from lookahead.logs.log import Catalogue
from lookahead.logs.settings import LogSettings
from lookahead.study import names

WHY_THE_RULE = {
    "no_detectable_difference": "no policy was detectably better",
    "worse": "the chosen policy was judged worse",
    "not_enough_data": "the logs could not support a new policy",
}


@dataclass(frozen=True)
class Manifest:
    kind: str
    horizon: int
    aim: float  # Of a rule.
    outcome: str
    session_length: int
    target_skill: str
    simulated: bool
    logs: LogSettings
    catalogue: Catalogue

    @property
    def description(self) -> str:
        skill = f'the skill "{self.target_skill}"' + " of a simulated school" * self.simulated
        if self.kind == names.RULE:
            return f"This is the 80% rule for {skill}, because {WHY_THE_RULE[self.outcome]}."
        what = f"{self.kind} with horizon {self.horizon}"
        what = f"{self.aim:.0%} rule" if self.kind == names.BEST_RULE else what
        return f"This is the {what} for {skill}. It was judged better than the 80% rule."

    def save(self, folder: Path) -> None:
        about: dict[str, Any] = vars(self) | {
            "logs": self.logs.model_dump(mode="json"),
            "catalogue": {"exercises": self.catalogue.exercises, "skills": self.catalogue.skills},
            "parts": {
                file.stem: storage.checksum_of(file) for file in sorted(folder.glob("*.json"))
            },
        }
        storage.save(folder / "policy", {"skills_of": self.catalogue.skills_of}, about)

    @staticmethod
    def load(folder: Path) -> tuple[Manifest, list[str]]:
        """With the names of its parts, once they are known to be its own."""
        if not folder.is_dir():
            raise InputError(
                f"{folder} is not a folder. A study writes its policy to results/policy."
            )
        arrays, about = storage.load(folder / "policy")
        parts = about.pop("parts")
        for part, checksum in parts.items():
            if storage.checksum_of(folder / part) != checksum:
                raise InputError(
                    f"{folder / part}.json belongs to another policy. Copy the whole folder again."
                )
        about["logs"] = LogSettings(**about["logs"])
        about["catalogue"] = Catalogue(**about["catalogue"] | arrays)
        return Manifest(**about), list(parts)

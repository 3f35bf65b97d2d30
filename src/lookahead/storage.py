"""Models on disk: safetensors beside JSON, so that loading one never runs code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from lookahead.arrays import Weights
from lookahead.errors import InputError

FORMAT_VERSION = 1


def save(stem: Path, weights: Weights, about: dict[str, Any]) -> None:
    """Write `stem`.safetensors and `stem`.json."""
    for name, values in weights.items():
        if not np.isfinite(values).all():
            raise FloatingPointError(f'{stem.name} diverged: its "{name}" is not finite.')
    packed = safetensors.numpy.save({name: np.array(w, order="C") for name, w in weights.items()})
    stem.with_suffix(".safetensors").write_bytes(packed)
    header = {"format_version": FORMAT_VERSION, "sha256": _checksum(packed, about), "about": about}
    stem.with_suffix(".json").write_text(json.dumps(header, indent=1), encoding="utf-8")


def load(stem: Path) -> tuple[Weights, dict[str, Any]]:
    """Read what `save` wrote, refusing files that are missing, damaged or from a later release."""
    header_file, weights_file = stem.with_suffix(".json"), stem.with_suffix(".safetensors")
    try:
        header = json.loads(header_file.read_bytes())
        version = int(header["format_version"])
        if version <= FORMAT_VERSION:
            packed = weights_file.read_bytes()
            intact = header["sha256"] == _checksum(packed, header["about"])
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None
    except ValueError, KeyError, TypeError:
        raise InputError(f"{header_file} is damaged. Copy it again from the study.") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"{header_file} has format version {version}, which is newer than this release's "
            f"{FORMAT_VERSION}. Upgrade Lookahead to read it."
        )
    if not intact:
        raise InputError(
            f"{weights_file} or {header_file.name} is damaged: they fail their checksum. "
            "Copy both again from the study."
        )
    return safetensors.numpy.load(packed), header["about"]


def checksum_of(stem: Path) -> str:
    """One that vouches for both files, which are checked on the way."""
    load(stem)
    return json.loads(stem.with_suffix(".json").read_bytes())["sha256"]


def _checksum(packed: bytes, about: dict[str, Any]) -> str:
    digest = hashlib.sha256(packed)
    digest.update(json.dumps(about, sort_keys=True).encode())
    return digest.hexdigest()

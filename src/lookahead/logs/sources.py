"""The files inside what the user gave us: plain, compressed or zipped."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import ZipFile

from lookahead.errors import InputError
from lookahead.logs import limits
from lookahead.logs.files import in_natural_order, is_clutter

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass(frozen=True)
class Source:
    name: str  # As messages give it.
    file: PurePath  # Without the suffix of its compression.
    open: Callable[[], IO[bytes]]

    def content(self) -> bytes:
        with self.open() as stream:
            return stream.read()


def sources_in(path: Path) -> Iterator[Source]:
    if path.suffix.lower() != ".zip":
        yield _decompressed(Source(str(path), path, lambda: path.open("rb")))
        return
    archive = ZipFile(path)  # Stays open, since a later message may look up a line.
    limit_members(archive, str(path), path.stat().st_size)
    for name in sorted(archive.namelist(), key=in_natural_order):
        member, file = archive.getinfo(name), PurePath(name)
        if member.is_dir() or is_clutter(file):
            continue
        if member.flag_bits & 1:
            raise InputError(f"{path} has a password. Unpack it first.")
        opener = partial(archive.open, member)
        yield _decompressed(Source(f"{path}/{name}", file, opener))


def limit_members(archive: ZipFile, name: str, packed_size: int) -> None:
    """The sizes that a zip file states can be trusted: zipfile reads no further."""
    limit_unpacked(name, sum(member.file_size for member in archive.infolist()), packed_size)


def limit_unpacked(name: str, size: int, packed_size: int) -> None:
    most = max(limits.HARMLESS_UNPACKED, limits.TIGHTEST_PACKING * packed_size)
    most = min(most, limits.LARGEST_UNPACKED)
    if size > most:
        raise InputError(
            f"{name} unpacks to more than the limit: {limits.TIGHTEST_PACKING} times its size, "
            f"and {limits.LARGEST_UNPACKED // limits.GIB} GiB at most. If it is a real log, save "
            "it as plain CSV."
        )


def _decompressed(source: Source) -> Source:
    if source.file.suffix.lower() not in DECOMPRESSORS:
        return source
    file = source.file.with_suffix("")
    return Source(source.name, file, lambda: io.BufferedReader(_Limited(source)))


class _Limited(io.RawIOBase):
    """Unpacks a stream that states no size, up to the limit."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.packed = source.open()
        self.unpacked = DECOMPRESSORS[source.file.suffix.lower()](self.packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        limit_unpacked(self.source.name, self.unpacked.tell(), self.packed.tell())
        return self.unpacked.readinto(memoryview(buffer)[: limits.MIB])

    def close(self) -> None:
        self.packed.close()
        super().close()

"""A file as lines of text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import charset_normalizer

from lookahead.errors import InputError
from lookahead.logs.limits import LONGEST_LINE, MIB
from lookahead.logs.sources import Source

# Given more to choose from, the library mistakes short Western texts and even UTF-8.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
SAMPLE_BYTES = 32 * MIB
SET_ENCODING = "Set logs.encoding in params.yaml, for example to cp1252, cp1251 or shift_jis."


@dataclass(frozen=True)
class Text:
    source: Source
    encoding: str

    def lines(self) -> Iterator[str]:
        """Bytes that make no text become U+FFFD: only those in a column that we use matter."""
        with io.TextIOWrapper(self.source.open(), self.encoding, "replace") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise self.fault(number, f"longer than the limit of {LONGEST_LINE // MIB} MiB.")
                yield line.removeprefix("\ufeff")

    def fault(self, line: int, complaint: str) -> InputError:
        return InputError(f"{self.source.name}, line {line}: {complaint}")


def encoding_of(source: Source) -> str:
    with source.open() as stream:
        sample = stream.read(SAMPLE_BYTES) + stream.readline(LONGEST_LINE)
    match = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError(f"{source.name} is not Unicode or Western text. {SET_ENCODING}")
    return match.encoding

"""Read the logs, split them by pupil and find their sessions."""

import json
from pathlib import Path

from lookahead.logs.encoding import catalogue_of, encode
from lookahead.logs.reading import drop_retries, read
from lookahead.logs.settings import LogSettings
from lookahead.logs.split_settings import SplitSettings
from lookahead.pipeline.hashes import hash_file, hash_value


def run(
    out: Path, raw: list[Path], example: list[Path], logs: LogSettings, split: SplitSettings
) -> None:
    reading = read(raw, logs) if raw else read(example_files(example), LogSettings())
    answers = drop_retries(reading.answers, logs)
    encode(answers, catalogue_of(reading.answers), split).save(out)
    counts = reading.summary()
    source = "the study's logs" if raw else "a simulated school"
    summary = counts | {
        "retries_left_out": counts["answers"] - len(answers),
        "sources": reading.sources(),
        "simulated": not raw,
        "data_hash": hash_value([hash_file(file) for file in raw or example_files(example)]),
        "note": f"From {source}: {counts['answers']:,} answers of {counts['pupils']:,} pupils.",
    }
    (out / "summary.json").write_text(json.dumps(summary, indent=1))


def example_files(folders: list[Path]) -> list[Path]:
    return [folder / "answers.parquet" for folder in folders]

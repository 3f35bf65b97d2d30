"""Progress lines for long jobs. Jobs share a terminal, so these are lines and not bars."""

import logging
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta

SECONDS_BETWEEN_LINES = 15


def progress[T](items: Sequence[T], unit: str) -> Iterator[T]:
    """Yield the items, now and then logging how many are done and how long the rest may take."""
    started = last_line = time.monotonic()
    for done, item in enumerate(items):
        now = time.monotonic()
        if done and now - last_line >= SECONDS_BETWEEN_LINES:
            last_line = now
            left = timedelta(seconds=round((now - started) / done * (len(items) - done)))
            logging.getLogger(__name__).info(f"{done:,} of {len(items):,} {unit}; {left} to go")
        yield item

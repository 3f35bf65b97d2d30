"""Keeps a run's terminal short. Snakemake's full account is still in .snakemake/log."""

import logging
from typing import Any

from snakemake.logging import ColorizingTextHandler, logger
from snakemake_interface_logger_plugins.common import LogEvent

from lookahead.pipeline.job import FAILURES

NEWS = ("Nothing to be done", "Will exit after", "Terminating processes")


def shorten_terminal(workflow: Any) -> None:
    """A dry run exists to list its jobs, so it, like --verbose, keeps all that Snakemake says."""
    if workflow.output_settings.dryrun or workflow.output_settings.verbose:
        return
    for handler in logger.handlers:
        if isinstance(handler, ColorizingTextHandler):
            handler.addFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    if getattr(record, "event", None) == LogEvent.PROGRESS:
        done, total = record.__dict__["done"], record.__dict__["total"]
        return done < total and 10 * done // total > 10 * (done - 1) // total
    if record.levelno >= logging.ERROR:
        return not FAILURES.exists()  # A job that was not killed has said what went wrong.
    return record.levelno == logging.WARNING or str(record.msg).startswith(NEWS)

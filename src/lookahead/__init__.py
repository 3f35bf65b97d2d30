"""Turn a tutoring system's answer logs into a policy that picks each pupil's next exercise."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lookahead.errors import InputError

if TYPE_CHECKING:
    from lookahead.logs.reading import read_logs
    from lookahead.policy import Policy

__all__ = ["InputError", "Policy", "read_logs"]

# Imported on first use, so that the command and every job start quickly.
_HOMES = {"Policy": "lookahead.policy", "read_logs": "lookahead.logs.reading"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lookahead' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

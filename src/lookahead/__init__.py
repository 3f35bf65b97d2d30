"""Turn a tutoring system's answer logs into a policy that picks each pupil's next exercise."""

from lookahead.errors import InputError
lazy from lookahead.logs.reading import read_logs
lazy from lookahead.policy import Policy

__all__ = ["InputError", "Policy", "read_logs"]

"""The `pupil_models` section of params.yaml."""

from pathlib import Path

from pydantic import PositiveFloat, PositiveInt

from lookahead.schema import Section


class KTSettings(Section):
    width: PositiveInt = 32
    """Length of states and exercise embeddings."""
    step: PositiveFloat = 0.01
    """How far one answer moves the state."""
    epochs: PositiveInt = 12
    """Most passes over the answers; fitting stops early when held-out pupils gain no more."""
    embeddings: Path | None = None
    """Your own table of `exercise`, `bias` and embedding columns, to use in place of a fit."""


class DKTSettings(Section):
    width: PositiveInt = 64
    """Units in the recurrent layer."""
    epochs: PositiveInt = 30
    """Most passes over the answers; fitting stops early when held-out pupils gain no more."""


class LogisticSettings(Section):
    epochs: PositiveInt = 30
    """Passes over the answers, or over a fresh million of them."""


class BKTSettings(Section):
    epochs: PositiveInt = 20
    """Passes over the answers, or over a fresh million of them."""


class PupilModelSettings(Section):
    most_answers: PositiveInt = 3_000_000
    """A fit takes a sample of whole pupils with about this many answers, if there are more."""
    linked_skills: PositiveInt = 64
    """How many of the most answered skills may be prerequisites of others, or gain from them."""
    kt: KTSettings = KTSettings()
    dkt: DKTSettings = DKTSettings()
    logistic: LogisticSettings = LogisticSettings()
    bkt: BKTSettings = BKTSettings()

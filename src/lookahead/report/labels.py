"""What policies, judges and checks are called in figures and pages, and each policy's colour."""

from lookahead.logs.ledger import printable
from lookahead.report.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, SKY
from lookahead.study import names
from lookahead.study.thesis_runs import BP, MENDED

GAIN_AXIS = "Extra right answers in 100, over the 80% rule"
OLIVE, BROWN = "#999933", "#8C5A2B"

POLICIES = {
    names.RULE: ("80% rule", INK),
    names.BEST_RULE: ("Rule at its best aim", SKY),
    names.RANDOM: ("Random", GREY),
    names.CLONE: ("Present tutor, cloned", PINK),
    names.TREE: ("Readable tree", GREEN),
    BP: ("BP", PINK),
    MENDED: ("Mended TD3+BC", OLIVE),
}
MODELS = {"logistic": "Logistic", "bkt": "BKT", "dkt": "DKT", "kt": "KT"}
CHECKS = {
    "calibration": "Its chances come true",
    "right_answers": "A right answer never hurts",
    "share_correct": "Simulated pupils score like real ones",
    "growth": "They improve like real ones",
    "post_test": "Their test results are as it predicts",
}


def policy_label(name: str) -> str:
    return _policy(name)[0]


def policy_colour(name: str) -> str:
    return _policy(name)[1]


def model_label(name: str) -> str:
    return MODELS.get(name, name.rpartition(".")[2])


def shortened(name: str, most: int = 28) -> str:
    """A user's name for a skill, fit for one line of a figure."""
    name = printable(name)
    return name if len(name) <= most else f"{name[: most - 9]}…{name[-8:]}"


def _policy(name: str) -> tuple[str, str]:
    kind = name.rstrip("0123456789")
    horizon = name.removeprefix(kind)
    if kind == names.PLANNER:
        return f"Planner, {horizon} ahead" if horizon else "Planner", BLUE
    if kind == "rl":
        return f"RL-{horizon}", ORANGE if int(horizon) <= 10 else RED
    return POLICIES.get(name, (name.rpartition(".")[2], BROWN))

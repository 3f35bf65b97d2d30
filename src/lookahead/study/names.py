"""What policies are called in tables."""

RULE, BEST_RULE, RANDOM, CLONE, TREE = "rule", "best_rule", "random", "clone", "tree"
PLANNER = "planner"
# The chosen policy, with the 80% rule in its place for one part of the session.
WITHOUT = {part: f"without_{part}" for part in ("first", "middle", "last")}


def planner(horizon: int) -> str:
    return f"{PLANNER}{horizon}"

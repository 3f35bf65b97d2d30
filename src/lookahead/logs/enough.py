"""The least that a log must hold before its verdict can mean anything."""

LEAST_PUPILS = 200
LEAST_ANSWERS = 40_000  # With 24,000, priors swamp the judges, and half of the intervals miss.
LEAST_TARGET_ANSWERS = 2_000
LEAST_TARGET_EXERCISES = 10


def too_little(pupils: int, answers: int, target_answers: int, target_exercises: int) -> str | None:
    """Why the log is too small to support a new policy, or None if it may be large enough."""
    shortfalls = [
        f"{count:,} {what} ({least:,} are needed)"
        for count, least, what in [
            (pupils, LEAST_PUPILS, "pupils"),
            (answers, LEAST_ANSWERS, "answers"),
            (target_answers, LEAST_TARGET_ANSWERS, "answers on the target skill"),
            (target_exercises, LEAST_TARGET_EXERCISES, "exercises in the target skill"),
        ]
        if count < least
    ]
    listed = " and ".join(filter(None, [", ".join(shortfalls[:-1]), *shortfalls[-1:]]))
    return f"The log has only {listed}." if listed else None

"""From the judges' estimates to one answer, which may be no."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from lookahead.study.intervals import Estimate

Outcome = Literal["better", "no_detectable_difference", "worse", "not_enough_data"]
Vote = Literal["for", "against", "abstains"]

# These keep evidence apart from learning. A recurrent network's simulations can be far out
# even when its predictions are the best.
FIT_TO_LEAD = ("logistic", "bkt")
LEAST_FOLLOW_UP = 0.5  # The share of the credited learning that real answers must allow for.
NO_JUDGE = "No pupil model passed its health checks, so none can judge a policy."


class Opinion(NamedTuple):
    """What one healthy judge makes of the chosen policy."""

    loss: float  # On pupils whom it has not seen.
    over_rule: Estimate
    over_clone: Estimate
    over_one_step: Estimate


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    reason: str
    lead: str | None = None
    gain: Estimate | None = None
    lookahead_helps: bool = False


def vote(difference: Estimate, margin: float) -> Vote:
    """A judge that cannot see a difference, as BKT may not see one of difficulty, abstains."""
    if difference.low > margin:
        return "for"
    return "against" if difference.high < 0 and difference.value < -margin else "abstains"


def lead_judge(losses: dict[str, float]) -> str:
    return min(losses, key=lambda judge: (judge not in FIT_TO_LEAD, losses[judge]))


def rule_on(
    opinions: dict[str, Opinion],
    offline_gain: Estimate | None,
    follow_up: Estimate | None,
    obstacle: str | None,
    margin: float,
) -> Ruling:
    """The lead judge must be convinced, and the other judges and the checks may veto."""
    if obstacle or not opinions:
        return Ruling("not_enough_data", obstacle or NO_JUDGE)
    lead = lead_judge({judge: opinion.loss for judge, opinion in opinions.items()})
    gain = opinions[lead].over_rule
    votes = [vote(one.over_rule, margin) for one in opinions.values()]
    if gain.high < -margin and "for" not in votes:
        return Ruling(
            "worse", "The judges find that it teaches less than the 80% rule.", lead, gain
        )
    if gain.low <= margin:
        reason = f"The lead judge's interval does not clear the margin of {100 * margin:g} in 100."
        return Ruling("no_detectable_difference", reason, lead, gain)

    def vetoes(on: Callable[[Opinion], Estimate]) -> list[Estimate]:
        return [on(one) for one in opinions.values() if _vetoes(one, opinions[lead], on, margin)]

    doubts = {
        "Another healthy judge finds it worse than the 80% rule.": vetoes(attrgetter("over_rule")),
        "A judge finds it worse than the present tutor.": vetoes(attrgetter("over_clone")),
    }
    if offline_gain and vote(offline_gain, margin) == "against":
        doubts["On real answers, it does worse than the 80% rule."] = [offline_gain]
    if follow_up and follow_up.high < LEAST_FOLLOW_UP:
        doubts["Real answers do not show the learning that the model credits."] = [gain]
    if reasons := [reason for reason, dissent in doubts.items() if dissent]:
        # The interval must not promise what the verdict denies.
        low = min(0.0, *(one.low for dissent in doubts.values() for one in dissent))
        return Ruling("no_detectable_difference", " ".join(reasons), lead, gain._replace(low=low))

    helps = opinions[lead].over_one_step.low > margin and not vetoes(attrgetter("over_one_step"))
    reason = "The lead judge's whole interval clears the margin, and no judge or check vetoes it."
    if "against" in votes:
        reason += " A judge that predicts less well sees a loss, but a smaller one than that gain."
    return Ruling("better", reason, lead, gain, helps)


def _vetoes(
    judge: Opinion, lead: Opinion, on: Callable[[Opinion], Estimate], margin: float
) -> bool:
    """A judge that is blind to a prerequisite sees the time spent on it as a small loss.

    So one that predicts worse than the lead is overruled if the most that it fears is less than
    the least that the lead expects.
    """
    is_overruled = judge.loss > lead.loss and -on(judge).low < on(lead).low
    return vote(on(judge), margin) == "against" and not is_overruled

"""Weigh the comparison, and size the A/B test."""

import json
from pathlib import Path

import polars as pl

from lookahead.study import findings, names
from lookahead.study.intervals import Estimate, Trials, pupils_per_arm
from lookahead.study.verdict import Opinion, lead_judge, rule_on, vote

LEAST_GAIN_TO_TEST = 0.001


def run(out: Path, comparison: Path, margin: float) -> None:
    summary = json.loads((comparison / "comparison.json").read_bytes())
    gains, starts, health, sessions = (
        pl.read_parquet(comparison / f"{name}.parquet")
        for name in ("gains", "starts", "health", "sessions")
    )
    gains = gains.with_columns(starts["pupil"].gather(gains["start"]))
    trials = {judge: Trials(own) for (judge,), own in gains.group_by("judge", maintain_order=True)}
    judges = health.group_by("model", maintain_order=True).agg(
        pl.all("passed"), pl.first("log_loss")
    )
    chosen = summary["chosen"]
    rivals = names.RULE, names.CLONE, names.planner(1)
    opinions = {
        judge: Opinion(loss, *(trials[judge].difference(chosen["name"], rival) for rival in rivals))
        for judge, healthy, loss in judges.rows()
        if healthy
    }
    checks = [summary[name] and Estimate(*summary[name]) for name in ("offline_gain", "follow_up")]
    ruling = rule_on(opinions, checks[0], checks[1], summary["obstacle"], margin)
    shown = ruling.lead or lead_judge(dict(judges.select("model", "log_loss").rows()))

    scores = sessions.filter(judge=shown).group_by("policy").agg(pl.var("score").fill_null(0))
    variance = dict(scores.rows())
    arms = variance[chosen["name"]], variance[names.RULE]
    gain = ruling.gain
    verdict = {
        "outcome": ruling.outcome,
        "policy": gain and chosen["kind"],
        "horizon": gain and chosen["horizon"],
        "lookahead_helps": ruling.lookahead_helps and chosen["horizon"] > 1,
        **findings.columns(gain),
        **findings.columns(opinions[shown].over_clone if gain else None, "gain_over_tutor"),
        **{
            name: pupils_per_arm(size, arms) if size and size >= LEAST_GAIN_TO_TEST else None
            for name, size in [
                ("pupils_per_arm", gain and gain.value),
                ("pupils_per_arm_at_gain_low", gain and gain.low),
            ]
        },
        "judge": ruling.lead,
        "exported": chosen["kind"] if ruling.outcome == "better" else names.RULE,
        "reason": ruling.reason,
    }
    votes = {
        judge: vote(opinions[judge].over_rule, margin) if judge in opinions else None
        for judge in trials
    }
    about = {"verdict": verdict, "votes": votes, "shown_judge": shown}
    (out / "verdict.json").write_text(json.dumps(about, indent=1, allow_nan=False))

    policies = findings.by_policy(trials)
    tables = {
        "policies_by_judge": policies,
        "gain_by_horizon": findings.by_horizon(policies),
        "gain_by_prior_knowledge": findings.by_prior(trials[shown], starts, chosen["name"]),
        "parts_of_a_session": findings.by_part(trials[shown], chosen["name"]),
    }
    for name, table in tables.items():
        table.write_parquet(out / f"{name}.parquet")

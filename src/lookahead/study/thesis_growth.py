"""Task 2: growth per answer in logged sessions, and in simulated ones from the same starts."""

from dataclasses import dataclass

import numpy as np

from lookahead.agents.protocol import NO_EXERCISE, Agent
from lookahead.arrays import Floats, Ints
from lookahead.experience.rewards import asp
from lookahead.logs.log import Log
from lookahead.pupils.kt import KT
from lookahead.pupils.protocol import PupilModel
from lookahead.simulator.sessions import run_sessions
from lookahead.simulator.starts import Starts, adaptive_on_target, states_before
from lookahead.study.thesis_settings import Task2Settings


@dataclass(frozen=True)
class LoggedSessions:
    first: Ints  # The row of each sampled session's first answer.
    lengths: Ints
    all_lengths: Ints  # Of every session on the target skill, sampled or not.
    notices: list[str]


def sample_sessions(log: Log, target: Ints, settings: Task2Settings) -> LoggedSessions:
    """Here a session is an unbroken run of adaptive answers on the target skill."""
    inside, notices = adaptive_on_target(log, target)
    continues = inside & np.roll(inside, 1) & ~log.opens_session & (log.position > 0)
    first = np.flatnonzero(inside & ~continues)
    lengths = np.flatnonzero(inside & ~np.roll(continues, -1)) - first + 1
    chosen = np.flatnonzero(lengths <= settings.longest)
    if len(first) == 0:
        notices.append("No test pupil answered the target skill, so Task 2 has no sessions.")
    elif len(chosen) == 0:
        notices.append(f"Every session was too long, so Task 2 cuts them at {settings.longest}.")
        chosen = np.arange(len(first))
    if len(chosen) > settings.sessions:
        # Long sessions are rare, and each length is to have its own mean.
        odds, rng = lengths[chosen] / lengths[chosen].sum(), np.random.default_rng(0)
        chosen = np.sort(rng.choice(chosen, settings.sessions, replace=False, p=odds))
    kept = np.minimum(lengths[chosen], settings.longest)
    return LoggedSessions(first[chosen], kept, lengths, notices)


def logged_growth(
    kt: KT, log: Log, sessions: LoggedSessions, starts: Starts, target: Ints
) -> Floats:
    """Mean DASP per answer in each session as it happened."""
    last = sessions.first + sessions.lengths - 1
    ends = kt.update(states_before(kt, log, last), log.exercise[last], log.correct[last])
    return (asp(kt, ends, target) - asp(kt, starts.agent_states, target)) / sessions.lengths


def simulated_growth(
    agent: Agent, kt: KT, judge: PupilModel, starts: Starts, lengths: Ints, target: Ints, seed: int
) -> Floats:
    """Mean DASP per answer with the agent as tutor. Agents of one seed have the same luck."""
    luck = np.random.default_rng(seed).random((len(lengths), lengths.max()))
    states = starts.agent_states
    ends = run_sessions(agent, states, judge, starts.judge_states, target, luck, lengths)
    answers = (ends.exercise != NO_EXERCISE).sum(axis=1)
    return (asp(kt, ends.agent_states, target) - asp(kt, states, target)) / answers

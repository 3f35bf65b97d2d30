"""From settings to an approximator, importing only the libraries that it needs."""

from lookahead.approximators.protocol import Approximator
from lookahead.approximators.settings import ModelSettings
lazy from lookahead.approximators.fitted_q import FittedQ
lazy from lookahead.approximators.network import QNetwork
lazy from lookahead.approximators.online_gp import OnlineGP


def build(settings: ModelSettings, n_features: int, n_actions: int, seed: int) -> Approximator:
    if settings.kind == "network":
        return QNetwork(settings, n_features, n_actions, seed)
    if settings.kind == "fitted_q":
        return FittedQ(settings, n_actions, seed)

    return OnlineGP(settings, n_features, n_actions)

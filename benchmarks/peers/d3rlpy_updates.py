"""d3rlpy's TD3+BC. The arrays given are its dataset, and the single numbers its settings."""

from functools import cache

import d3rlpy
import numpy as np
from serving import given, serve

settings = {name: given.pop(name).item() for name in list(given) if given[name].ndim == 0}
encoder = d3rlpy.models.VectorEncoderFactory([settings.pop("hidden")] * 2)
config = d3rlpy.algos.TD3PlusBCConfig(
    actor_encoder_factory=encoder, critic_encoder_factory=encoder, **settings
)
dataset = d3rlpy.dataset.MDPDataset(**given)


@cache
def learner(seed):
    d3rlpy.seed(seed)
    algorithm = config.create()
    algorithm.build_with_dataset(dataset)
    return algorithm


def train(seed, steps):
    """Returns one critic's mean loss."""
    update = learner(seed).update
    batches = (dataset.sample_transition_batch(config.batch_size) for _ in range(steps))
    return np.mean([update(batch)["critic_loss"] for batch in batches]).item() / config.n_critics


def transitions():
    return dataset.transition_count


serve(train, transitions)

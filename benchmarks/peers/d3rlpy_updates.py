"""d3rlpy's TD3+BC, run in .venv-peers: python d3rlpy_updates.py DATASET.npz.

For each line "SEED STEPS" on its input, it makes that many updates and prints one critic's loss.
"""

import sys

import d3rlpy
import numpy as np

given = dict(np.load(sys.argv[1]))
settings = {name: given.pop(name).item() for name in list(given) if given[name].ndim == 0}
encoder = d3rlpy.models.VectorEncoderFactory([settings.pop("hidden")] * 2)
config = d3rlpy.algos.TD3PlusBCConfig(
    actor_encoder_factory=encoder, critic_encoder_factory=encoder, **settings
)
dataset = d3rlpy.dataset.MDPDataset(**given)
learners = {}
for line in sys.stdin:
    seed, steps = map(int, line.split())
    if seed not in learners:
        d3rlpy.seed(seed)
        learners[seed] = config.create()
        learners[seed].build_with_dataset(dataset)
    batches = (dataset.sample_transition_batch(config.batch_size) for _ in range(steps))
    losses = [learners[seed].update(batch)["critic_loss"] for batch in batches]
    print("loss", np.mean(losses) / config.n_critics, flush=True)

"""pyKT's DKT and its training step, at our width. It reads exercises, as ours does."""

import torch
from pykt.models.dkt import DKT
from pykt.models.train_model import model_forward
from serving import given, serve

WIDTH, BATCH, RATE = 64, 64, 0.01


def by_pupil(column, rows):
    """All pupils have as many answers, so nothing needs padding."""
    pupils = len(set(given["pupil"][rows]))
    return torch.tensor(given[column][rows]).long().view(pupils, -1)


(exercise, correct), (test_exercise, test_correct) = (
    (by_pupil("exercise", rows), by_pupil("correct", rows))
    for rows in (~given["is_test"], given["is_test"])
)
fitted = {}


def batch_of(pupils):
    batch = {}
    for name, column in {"qseqs": exercise, "cseqs": exercise, "rseqs": correct}.items():
        batch[name], batch[f"shft_{name}"] = column[pupils, :-1], column[pupils, 1:]
    real = torch.ones_like(batch["rseqs"], dtype=torch.bool)
    no_times = torch.zeros(0)
    return batch | {"masks": real, "smasks": real, "tseqs": no_times, "shft_tseqs": no_times}


def fit(epochs):
    torch.manual_seed(0)
    model = fitted["model"] = DKT(int(given["exercise"].max()) + 1, WIDTH)
    optimiser = torch.optim.Adam(model.parameters(), RATE)
    for _ in range(epochs):
        for pupils in torch.randperm(len(exercise)).split(BATCH):
            optimiser.zero_grad()
            model_forward(model, batch_of(pupils)).backward()
            optimiser.step()


@torch.no_grad()
def chances():
    """A pupil's first answer gets no chance from pyKT, and is not scored."""
    every = fitted["model"].eval()(test_exercise, test_correct)
    later = every[:, :-1].gather(2, test_exercise[:, 1:, None])[..., 0]
    return torch.nn.functional.pad(later, (1, 0)).ravel().tolist()


serve(fit, chances)

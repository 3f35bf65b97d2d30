import pytest
import torch

from lookahead.optimiser import Adam


@pytest.mark.parametrize("decay", [0.0, 0.1])
def test_adam_follows_torchs_own_optimiser(decay):
    start = torch.randn(5, 3, generator=torch.Generator().manual_seed(0))
    ours, theirs = start.clone().requires_grad_(), start.clone().requires_grad_()
    adam, peer = Adam([ours], 0.05, decay), torch.optim.AdamW([theirs], 0.05, weight_decay=decay)
    for _ in range(20):
        adam.minimise((ours.T @ start).sin().sum())
        peer.zero_grad()
        (theirs.T @ start).sin().sum().backward()
        peer.step()
    torch.testing.assert_close(ours, theirs)

"""TD3+BC (Fujimoto and Gu, 2021), with a ReLU on the actor's output as in the thesis."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.arrays import Weights
from lookahead.experience.horizons import Dataset, clock
from lookahead.optimiser import Adam

# Weight (copies, inputs, outputs) and bias (copies, 1, outputs) of each of three layers. The twin
# critics are two copies in one network, so that each layer is one batched product.
Network = list[Tensor]

# Batches whose targets are found in one pass. A CPU is quickest on what fits in its cache.
BATCHES_AT_ONCE = {"cpu": 10, "cuda": 100}

# torch's usual products leave AVX-512 idle on AMD. Its oneDNN kernel uses it and is twice as quick,
# but has no gradient, and pays for its set-up only from this many multiplications.
ONEDNN_FROM = 8_000_000
HAS_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


class Batch(NamedTuple):
    state: Tensor  # (rows, width)
    action: Tensor
    reward: Tensor  # (rows,)
    next_state: Tensor
    terminal: Tensor  # (rows,)
    noise: Tensor  # Standard normal, shaped like `action`.


class Sampler:
    """A dataset on the device, drawn from with replacement."""

    def __init__(self, dataset: Dataset, device: torch.device) -> None:
        def tensor(values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.as_tensor(values, dtype=dtype, device=device)

        self.dataset, self.generator = dataset, torch.Generator(device)
        self.states, self.embedding = tensor(dataset.transitions.states), tensor(dataset.embedding)
        self.rewards = tensor(dataset.reward_scaler(dataset.rewards))
        self.before = tensor(dataset.transitions.before, torch.int64)
        self.exercise = tensor(dataset.transitions.exercise, torch.int64)
        self.steps_left = tensor(dataset.steps_left, torch.int64)

    def draw(self, size: int, seed: int) -> Batch:
        self.generator.manual_seed(seed)
        rows = self.before.new_empty(size).random_(len(self.before), generator=self.generator)
        before, left = self.before[rows], self.steps_left[rows]
        state, next_state = (self.states.index_select(0, before + ahead) for ahead in (0, 1))
        if self.dataset.counts_down:
            horizon = self.dataset.horizon
            left.random_(1, horizon + 1, generator=self.generator)
            state = torch.column_stack([state, clock(left, horizon)])
            next_state = torch.column_stack([next_state, clock(left - 1, horizon)])
        action = self.embedding.index_select(0, self.exercise[rows])
        noise = torch.empty_like(action).normal_(generator=self.generator)
        return Batch(state, action, self.rewards[rows], next_state, left == 1, noise)


class TD3BC:
    """A learner. What it draws depends on its seed and step alone, so a checkpoint is exact."""

    def __init__(
        self,
        dataset: Dataset,
        settings: TD3BCSettings,
        rate: float,
        alpha: float,
        seed: int,
        device: torch.device,
    ) -> None:
        self.settings, self.alpha, self.seed, self.device = settings, alpha, seed, device
        self.dataset, self.sampler, self.step = dataset, Sampler(dataset, device), 0
        self.discount = 1.0 if dataset.counts_down else settings.discount
        self.low, self.high = self.sampler.embedding.aminmax(dim=0)

        rng, hidden = np.random.default_rng(seed), [settings.hidden] * 2
        states = dataset.transitions.states.shape[1] + dataset.counts_down
        actions = dataset.embedding.shape[1]
        self.actor = _new_network([states, *hidden, actions], 1, rng, device)
        # About half of the outputs would otherwise start below their ReLU, and never learn.
        self.actor[5][:] = self.sampler.embedding.mean(dim=0)
        self.critics = _new_network([states + actions, *hidden, 1], 2, rng, device)
        self.target_actor = [tensor.clone() for tensor in self.actor]
        self.target_critics = [tensor.clone() for tensor in self.critics]
        self.actor_adam = Adam([tensor.requires_grad_() for tensor in self.actor], rate)
        self.critic_adam = Adam(self.critics, rate)

    def train(self, steps: int) -> float:
        """Take this many steps, and return a critic's mean squared error over them."""
        delay, end, losses = self.settings.policy_delay, self.step + steps, []
        # Adam's averages for dead units decay into denormals, on which many CPUs crawl.
        torch.set_flush_denormal(True)
        try:
            while self.step < end:
                # The target networks stand still until the actor's next update.
                most = BATCHES_AT_ONCE[self.device.type]
                batches = min(most, end - self.step, delay - self.step % delay)
                seed = np.random.SeedSequence([self.seed, self.step]).generate_state(1).item()
                drawn = self.sampler.draw(batches * self.settings.batch, seed)
                losses.append(self.learn(drawn) * batches)
        finally:
            torch.set_flush_denormal(False)
        return torch.stack(losses).sum().item() / steps

    def learn(self, drawn: Batch) -> Tensor:
        """One step on each batch of `drawn`, of which only the last may be due an actor update."""
        size = self.settings.batch
        with torch.inference_mode():
            pairs = torch.cat([drawn.state, drawn.action], dim=1).split(size)
            targets = self._targets(drawn).split(size)
            errors = list(map(self._update_critics, pairs, targets, strict=True))
        self.step += len(errors)
        if self.step % self.settings.policy_delay == 0:
            self._update_actor(drawn.state[-size:], drawn.action[-size:])
        return torch.stack(errors).square().mean()

    def _targets(self, drawn: Batch) -> Tensor:
        """y = r + γ (1 − d) min Q′(s′, a′), where a′ is the target actor's output plus noise."""
        clip = self.settings.noise_clip
        noise = (drawn.noise * self.settings.noise).clamp_(-clip, clip)
        action = noise.add_(act(self.target_actor, drawn.next_state)).clamp_(self.low, self.high)
        value = values(self.target_critics, drawn.next_state, action).amin(dim=0)
        return drawn.reward + self.discount * value.masked_fill_(drawn.terminal, 0)

    def _update_critics(self, pairs: Tensor, targets: Tensor) -> Tensor:
        """Descend each critic's mean squared error, and return the errors.

        Nearly all training time is spent here, and autograd would add half as much again.
        """
        _, _, second_weight, _, last_weight, _ = self.critics
        pairs, first, second, value = _layers(self.critics, pairs)
        errors = value.sub_(targets)  # (2, 1, batch)
        slope = errors * (2 / len(targets))
        second_slope = _through_relu(slope.mT * last_weight.mT, second)
        first_slope = _through_relu(second_slope.bmm(second_weight.mT), first)
        self.critic_adam.step(
            [
                pairs.mT.bmm(first_slope),
                first_slope.sum(dim=1, keepdim=True),
                first.mT.bmm(second_slope),
                second_slope.sum(dim=1, keepdim=True),
                slope.bmm(second).mT,
                slope.sum(dim=2, keepdim=True),
            ]
        )
        return errors

    def _update_actor(self, state: Tensor, logged: Tensor) -> None:
        """Ascend λ Q(s, π(s)) − (π(s) − a)², with λ = α / mean |Q|, then move the targets."""
        action = act(self.actor, state)
        value = values([tensor[:1] for tensor in self.critics], state, action)
        weight = self.alpha / value.detach().abs().mean()
        self.actor_adam.minimise((action - logged).square().mean() - weight * value.mean())
        with torch.no_grad():
            targets = self.target_actor + self.target_critics
            for target, trained in zip(targets, self.actor + self.critics, strict=True):
                target.lerp_(trained, self.settings.tau)

    def is_finite(self) -> bool:
        return all(tensor.isfinite().all() for tensor in self._tensors().values())

    def checkpoint(self) -> Weights:
        """Everything that training has changed, but for `step`."""
        return {name: tensor.numpy(force=True).copy() for name, tensor in self._tensors().items()}

    @torch.no_grad()
    def restore(self, checkpoint: Weights, step: int) -> None:
        self.step = step
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.tensor(checkpoint[name]))

    def _tensors(self) -> dict[str, Tensor]:
        groups = {"target_actor": self.target_actor, "target_critics": self.target_critics}
        for name, adam in {"actor": self.actor_adam, "critics": self.critic_adam}.items():
            groups[name] = adam.parameters
            groups[f"{name}_adam"] = [*adam.means, *adam.squares, adam.steps]
        return {f"{name}.{i}": t for name, group in groups.items() for i, t in enumerate(group)}


def act(actor: Network, state: Tensor) -> Tensor:
    """Proto-actions, (rows, width)."""
    *_, second = _hidden(actor, state)
    return _relu_layer(second, *actor[4:])[0]


def values(critics: Network, state: Tensor, action: Tensor) -> Tensor:
    """Each critic's Q, (copies, rows)."""
    return _layers(critics, torch.cat([state, action], dim=1))[-1][:, 0]


def _layers(critics: Network, pairs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """`_hidden`, then Q as a row (copies, 1, rows), which is a quicker product than a column."""
    pairs, first, second = _hidden(critics, pairs)
    return pairs, first, second, torch.baddbmm(critics[5], critics[4].mT, second.mT)


def _hidden(network: Network, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The inputs and both hidden layers, each (copies, rows, units)."""
    inputs = inputs.expand(len(network[0]), -1, -1)
    first = _relu_layer(inputs, *network[:2])
    return inputs, first, _relu_layer(first, *network[2:4])


def _relu_layer(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    large = inputs.shape[1] * weight.shape[1] * weight.shape[2] >= ONEDNN_FROM
    if large and HAS_ONEDNN and inputs.is_cpu and not torch.is_grad_enabled():
        layer, copies = torch.ops.mkldnn._linear_pointwise, zip(inputs, weight, bias, strict=True)
        return torch.stack([layer(x, w.T, b[0], "relu", [], "") for x, w, b in copies])
    return torch.baddbmm(bias, inputs, weight).relu_()


def _through_relu(slope: Tensor, output: Tensor) -> Tensor:
    return torch.ops.aten.threshold_backward.default(slope, output, 0)


def _new_network(
    widths: list[int], copies: int, rng: np.random.Generator, device: torch.device
) -> Network:
    """Drawn as `torch.nn.Linear` draws its layers, and alike on every device."""
    draws = [
        rng.uniform(-1, 1, (copies, rows, outputs)) / np.sqrt(inputs)
        for inputs, outputs in pairwise(widths)
        for rows in (inputs, 1)
    ]
    return [torch.tensor(draw, dtype=torch.float32, device=device) for draw in draws]

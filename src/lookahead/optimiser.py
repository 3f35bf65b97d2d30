"""Adam on torch's fused kernel. Importing `torch.optim`'s classes would cost each job a second."""

from collections.abc import Iterable

import torch
from torch import Tensor


class Adam:
    """As `torch.optim.AdamW`, with no decay by default. Set `rate` between steps to schedule it."""

    def __init__(self, parameters: Iterable[Tensor], rate: float, decay: float = 0.0) -> None:
        self.parameters, self.rate, self.decay = list(parameters), rate, decay
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = torch.zeros((), device=self.parameters[0].device)

    def minimise(self, loss: Tensor) -> None:
        """Take one step down `loss`."""
        self.step(torch.autograd.grad(loss, self.parameters, materialize_grads=True))

    @torch.no_grad()
    def step(self, gradients: Iterable[Tensor]) -> None:
        """Take one step, given a gradient for each parameter, all of which are contiguous."""
        self.steps += 1
        torch._fused_adamw_(
            self.parameters,
            [gradient.contiguous() for gradient in gradients],  # The kernel ignores strides.
            self.means,
            self.squares,
            [],
            [self.steps] * len(self.parameters),
            lr=self.rate,
            beta1=0.9,
            beta2=0.999,
            weight_decay=self.decay,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

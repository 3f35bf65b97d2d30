"""DKT: a recurrent network that reads answers. The thesis's tutor, BP, is one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lookahead import storage
from lookahead.arrays import Floats, Ints, Weights
from lookahead.logs.log import Log
from lookahead.optimiser import Adam
from lookahead.progress import progress
from lookahead.pupils import fitting
from lookahead.pupils.ease import fit_ease, skill_mix
from lookahead.pupils.protocol import NO_ROWS, Replay
from lookahead.pupils.settings import DKTSettings

WINDOW = 50  # Gradients reach this many answers back.
INPUTS = 32
LEARNING_RATE = 0.006
SKILL_SPREAD = 0.2
SHARPNESS_SPREAD = 0.2


class Network(nn.Module):
    """An LSTM. Exercises share their skills' vectors, and own only an ease and a sharpness."""

    skills: Tensor  # (exercises, slots), and the share of each.
    shares: Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        exercises, slots = weights["skills"].shape
        skills, width = len(weights["skill_ease"]), weights["shared_out"].shape[0]
        self.register_buffer("skills", torch.zeros(exercises, slots, dtype=torch.int64))
        self.register_buffer("shares", torch.zeros(exercises, slots))
        self.overall_ease = nn.Parameter(torch.zeros(1))
        self.skill_ease = nn.Parameter(torch.zeros(skills))
        self.own_ease = nn.Parameter(torch.zeros(exercises))
        self.sharpness = nn.Parameter(torch.zeros(exercises))
        self.skill_in = nn.Parameter(0.1 * torch.randn(skills, 2 * INPUTS))
        self.shared_in = nn.Linear(3, INPUTS)
        self.lstm = nn.LSTM(INPUTS, width)
        self.skill_out = nn.Parameter(torch.zeros(skills, width))
        self.shared_out = nn.Parameter(torch.zeros(width))
        self.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)

    def mixed(self, by_skill: Tensor, exercise: Tensor) -> Tensor:
        flat = exercise.ravel()
        vectors = functional.embedding_bag(
            self.skills[flat], by_skill, mode="sum", per_sample_weights=self.shares[flat]
        )
        return vectors.view(*exercise.shape, -1)

    def readout(self, exercise: Tensor) -> tuple[Tensor, Tensor]:
        """Each exercise's vector and ease: its logit is vector · hidden + ease."""
        vector = self.mixed(self.skill_out, exercise) + self.shared_out
        return vector * (1 + self.sharpness[exercise, None]), self.ease(exercise)

    def ease(self, exercise: Tensor) -> Tensor:
        skill_ease = self.mixed(self.skill_ease[:, None], exercise)[..., 0]
        return self.overall_ease + skill_ease + self.own_ease[exercise]

    def inputs(self, exercise: Tensor, correct: Tensor) -> Tensor:
        usual = torch.sigmoid(self.ease(exercise).detach())
        surprise = 2 * (correct - usual)
        practice, evidence = self.mixed(self.skill_in, exercise).chunk(2, dim=-1)
        shared = self.shared_in(torch.stack([surprise, 2 * correct - 1, 4 * usual - 2], dim=-1))
        return shared + practice + surprise[..., None] * evidence

    def forward(self, exercise: Tensor, correct: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (steps, pupils), and the memory (2, pupils, width) after the last step."""
        hidden, cell = memory[:, None].contiguous()
        outputs, after = self.lstm(self.inputs(exercise, correct), (hidden, cell))
        vector, ease = self.readout(exercise)
        return (torch.cat([hidden, outputs[:-1]]) * vector).sum(-1) + ease, torch.cat(after)

    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}


class DKT:
    """A state is the LSTM's output followed by its cell."""

    def __init__(self, weights: Weights) -> None:
        self.network = Network(weights).requires_grad_(False)
        self.vector, self.ease = self.network.readout(torch.arange(len(weights["skills"])))
        self.width = self.vector.shape[1]

    def start(self, pupils: int) -> Floats:
        return np.zeros((pupils, 2 * self.width), dtype=np.float32)

    def chances(self, states: Floats, exercises: Ints) -> Floats:
        hidden, chosen = torch.tensor(states[:, : self.width]), torch.tensor(exercises).long()
        if exercises.ndim == 1:
            return torch.addmm(self.ease[chosen], hidden, self.vector[chosen].T).sigmoid_().numpy()
        logits = (self.vector[chosen] * hidden[:, None]).sum(-1) + self.ease[chosen]
        return logits.sigmoid_().numpy()

    def update(self, states: Floats, exercise: Ints, correct: Ints) -> Floats:
        inputs = self.network.inputs(torch.tensor(exercise).long(), torch.tensor(correct).float())
        memory = torch.tensor(states).chunk(2, dim=1)
        return torch.cat(
            torch.lstm_cell(inputs, memory, *self.network.lstm.parameters()), 1
        ).numpy()

    def replay(self, log: Log, rows: Ints = NO_ROWS) -> Replay:
        replay = Replay(np.empty(len(log), dtype=np.float32), self.start(len(rows)))
        window_of = log.position[rows] // WINDOW
        for pupils in np.array_split(np.argsort(-log.lengths), 1 + log.pupils // 512):
            slot = np.full(log.pupils, -1)
            slot[pupils] = np.arange(len(pupils))
            ours = np.flatnonzero(slot[log.pupil[rows]] >= 0)
            for window, (cells, real, logits, memory) in enumerate(
                _read(self.network, log, pupils)
            ):
                replay.chances[cells[real]] = logits.sigmoid().numpy()[real]
                here = ours[window_of[ours] == window]
                replay.states[here] = torch.cat(list(memory), 1).numpy()[
                    slot[log.pupil[rows[here]]]
                ]
        # The fused LSTM shows its cell only between windows; walk the rest of the way.
        steps_in = log.position[rows] % WINDOW
        for back in range(steps_in.max(initial=0), 0, -1):
            moving = np.flatnonzero(steps_in >= back)
            answers = log.exercise[rows[moving] - back], log.correct[rows[moving] - back]
            replay.states[moving] = self.update(replay.states[moving], *answers)
        return replay

    def save(self, folder: Path) -> None:
        storage.save(folder / "dkt", self.network.weights(), {})

    @staticmethod
    def load(folder: Path) -> DKT:
        return DKT(storage.load(folder / "dkt")[0])


def _read(
    network: Network, log: Log, pupils: Ints
) -> Iterator[tuple[Ints, np.ndarray, Tensor, Tensor]]:
    """Run pupils, longest history first, a window at a time.

    Yields rows and which of them are real (steps, pupils), their logits, and the memory before.
    """
    device, lengths = network.shared_out.device, log.lengths[pupils]
    memory = torch.zeros(2, len(pupils), len(network.shared_out), device=device)
    for first in range(0, lengths.max(initial=0), WINDOW):
        active = np.count_nonzero(lengths > first)
        steps = np.arange(first, min(first + WINDOW, lengths[0]))[:, None]
        rows = log.bounds[pupils[:active]] + np.minimum(steps, lengths[:active] - 1)
        exercise = torch.as_tensor(log.exercise[rows], device=device).long()
        correct = torch.as_tensor(log.correct[rows], device=device).float()
        before = memory[:, :active].detach()
        logits, memory = network(exercise, correct, before)
        yield rows, steps < lengths[:active], logits, before


def fit_dkt(log: Log, settings: DKTSettings, rng: np.random.Generator, device: torch.device) -> DKT:
    log, held_out = fitting.hold_out(log, rng)
    torch.manual_seed(rng.integers(2**31))
    mix = skill_mix(log.catalogue)
    ease = fit_ease(log, mix)
    slots = mix.indptr[:-1, None] + np.arange(log.catalogue.skills_of.shape[1])
    used = slots < mix.indptr[1:, None]
    network = Network(
        {
            "skills": mix.indices[slots * used],
            "shares": mix.data[slots * used] * used,
            "shared_out": rng.normal(0, 0.05, settings.width),
        }
        | {name: p.start for name, p in fitting.ease_parameters(ease).items()}
    ).to(device)
    spreads: list[tuple[torch.Tensor, torch.Tensor | float]] = [
        (network.own_ease, torch.tensor(ease.own_spread, dtype=torch.float32, device=device)),
        (network.sharpness, SHARPNESS_SPREAD),
        (network.skill_out, SKILL_SPREAD),
        (network.skill_in, 2 * SKILL_SPREAD),
    ]
    optimiser, stop = Adam(list(network.parameters()), LEARNING_RATE), fitting.EarlyStop()
    batch = int(np.clip(len(log) // (100 * WINDOW), 4, 128))
    for _ in progress(range(settings.epochs), "epochs"):
        for pupils in _batches_of_like_length(log, batch, rng):
            for rows, real, logits, _ in _read(network, log, pupils):
                correct, counted = (
                    torch.as_tensor(values, device=device).float()
                    for values in (log.correct[rows], real)
                )
                misfit = functional.binary_cross_entropy_with_logits(
                    logits, correct, counted, reduction="sum"
                )
                prior = sum((w / spread).square().sum() / 2 for w, spread in spreads)
                optimiser.minimise((misfit + prior * real.sum() / len(log)) / (batch * WINDOW))
        weights = network.weights()
        chances = DKT(weights).replay(held_out).chances
        if stop.should_stop(fitting.log_loss(chances, held_out.correct), weights):
            break
    return DKT(stop.best)


def _batches_of_like_length(log: Log, size: int, rng: np.random.Generator) -> list[Ints]:
    """Batches in random order, each longest first, and with little padding."""
    order = np.argsort(-log.lengths * rng.uniform(1, 1.3, log.pupils))
    in_window = np.minimum(log.lengths[order], WINDOW)
    batch_of = (np.cumsum(in_window) - in_window) // (size * WINDOW)
    batches = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
    shuffled = [batches[i] for i in rng.permutation(len(batches))]
    return [pupils[np.argsort(-log.lengths[pupils])] for pupils in shuffled]

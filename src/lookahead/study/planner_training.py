"""Training the planner on a pupil model's expected transitions, from logged states.

Q_h(s, a) = V_h(s) + φ_h(s) · ψ(a), with the target Q_h = gain + V_{h-1}(s′) over both answers.
Advantages are a hundred times smaller than values, so each is fitted on its own scale.
"""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lookahead.agents.planner import (
    ADVANTAGE_UNIT,
    Network,
    Planner,
    features,
    hidden_layers,
    pupil_vectors,
)
from lookahead.agents.settings import PlannerSettings
from lookahead.agents.support import Support, find_support
from lookahead.arrays import Floats, Ints, Weights, evenly
from lookahead.logs.log import Log
from lookahead.logs.target import Target
from lookahead.optimiser import Adam
from lookahead.progress import progress
from lookahead.pupils.ease import skill_mix
from lookahead.pupils.readable import ReadableModel
from lookahead.study.planner_nudging import nudged

LOGGED_STATES = 6000
STATES, MENU, TRIED = 512, 160, 10  # In one sweep: pupils, exercises, and those tried on each.
BATCH, PASSES = 64, 2
YARDSTICKS = 10  # Target exercises, from easy to hard, whose mean chance stands for them all.
LEARNING_RATE = 1e-2
VALUE_UNIT = 0.1
RESTART = 0.2
LAST_RESORT = -1e3
EASE_KNOTS = 8


@dataclass(frozen=True)
class World:
    """Where the planner imagines answers. The first fit is believed; the others cast doubt."""

    fits: list[ReadableModel]
    support: Support
    yardsticks: Ints
    pessimism: float

    def worth(self, network: Network, states: Floats) -> Tensor:
        """The target's mean chance after h - 1 more well-chosen steps, (pupils, heads)."""
        device = network["lens"].device
        now = torch.as_tensor(self.fits[0].chances(states, self.yardsticks), device=device)
        hidden = hidden_layers(
            network, "value", features(network, torch.as_tensor(states, device=device))
        )
        to_come = torch.nn.functional.pad(network["value.out"][:, :-1], (1, 0))
        return torch.addmm(now.mean(dim=1, keepdim=True), hidden, to_come, alpha=VALUE_UNIT)

    def targets(self, network: Network, states: Floats, tried: Ints) -> tuple[Tensor, Tensor]:
        """The mean Q of the tried exercises (pupils, heads), and each one's cautious advantage."""
        before, exercise = np.repeat(states, tried.shape[1], axis=0), tried.ravel()
        device, worths = network["lens"].device, []
        for fit in self.fits:
            chance = torch.as_tensor(fit.chances(states, tried).reshape(-1, 1), device=device)
            wrong, right = (
                self.worth(network, fit.update(before, exercise, np.full(len(exercise), answer)))
                for answer in (0, 1)
            )
            worths.append(wrong.lerp_(right, chance).unflatten(0, tried.shape))
        q = torch.stack(worths)
        mean = q.mean(dim=2, keepdim=True)
        advantages = q - mean
        doubt = (advantages[1:] - advantages[0]).square_().mean(dim=0).sqrt_()
        cautious = advantages[0] - self.pessimism * doubt
        seen = self.support.has_seen(tried, self.fits[0].chances(states, tried))
        cautious = cautious.where(
            torch.as_tensor(seen, device=device)[..., None], cautious.clamp(max=0)
        )
        return mean[0, :, 0] - self.worth(network, states)[:, :1], cautious


def train_planner(
    log: Log,
    fits: list[ReadableModel],
    target: Target,
    session_length: int,
    settings: PlannerSettings,
    seed: int,
    device: torch.device,
) -> Planner:
    rng, model = np.random.default_rng(seed), fits[0]
    support = find_support(log, model, target, settings.least_answers)
    by_ease = target.exercises[np.argsort(model.ease[target.exercises])]
    yardsticks = evenly(by_ease, YARDSTICKS)
    world = World(fits, support, yardsticks, settings.pessimism)

    rows = np.sort(rng.choice(len(log), min(len(log), LOGGED_STATES), replace=False))
    logged = np.vstack([model.replay(log, rows).states, model.start(1 + len(rows) // 20)])
    traits = torch.as_tensor(_traits(log, model, support), device=device)
    fixed = _lens(model, support, logged)
    learnt = _first_weights(fixed["lens"].shape[1], traits.shape[1], session_length, settings, rng)
    network = {
        name: torch.tensor(weight, dtype=torch.float32, device=device, requires_grad=name in learnt)
        for name, weight in (fixed | learnt).items()
    }
    optimiser = Adam([network[name] for name in learnt], LEARNING_RATE)

    skill = support.main_skill[support.exercises]
    odds = np.sqrt(support.bearing[skill]) / np.bincount(skill)[skill]
    imagined, sweeps = logged.copy(), settings.sweeps * math.ceil(session_length / 40)
    for sweep in progress(range(sweeps), "sweeps"):
        optimiser.rate = LEARNING_RATE * min(1, 2.02 - 2 * sweep / sweeps)
        menu = rng.choice(support.exercises, MENU, p=odds / odds.sum())
        pupils = rng.integers(len(imagined), size=STATES)
        states, tried = imagined[pupils], rng.integers(MENU, size=(STATES, TRIED))
        choice = _sweep(network, optimiser, world, states, menu, traits[menu], tried, rng)
        # Follow the planner a little way, so that it also learns where it leads pupils.
        for _ in range(3):
            right = rng.random(STATES) < model.chances(states, choice[:, None])[:, 0]
            states = model.update(states, choice, right.astype(np.uint8))
        imagined[pupils] = np.where(rng.random((STATES, 1)) < RESTART, logged[pupils], states)

    with torch.no_grad():
        weights = {
            name: w for name, w in network.items() if not name.startswith(("trait", "value"))
        }
        weights["exercises"] = _exercise_vectors(network, traits)
    last_resort = np.full(len(traits), 2 * LAST_RESORT, dtype=np.float32)
    last_resort[target.exercises], last_resort[support.exercises] = LAST_RESORT, 0
    arrays = {name: weight.detach().cpu().numpy() for name, weight in weights.items()}
    arrays |= {"last_resort": last_resort, "nudges": np.zeros((session_length, 0), np.float32)}
    planner = Planner(model, arrays, session_length)
    return nudged(planner, fits, logged, target, settings.pessimism, rng)


def _sweep(
    network: Network,
    optimiser: Adam,
    world: World,
    states: Floats,
    menu: Ints,
    traits: Tensor,
    tried: Ints,
    rng: np.random.Generator,
) -> Ints:
    """One Bellman backup of every head. Returns an exercise that some head would serve."""
    places = torch.as_tensor(tried, device=traits.device)
    with torch.no_grad():
        seen = features(network, torch.as_tensor(states, device=traits.device))
        mean_q, advantages = world.targets(network, states, menu[tried])
        centre = advantages.mean(dim=1)
        vectors, exercises = pupil_vectors(network, seen), _exercise_vectors(network, traits)
        scores = vectors @ exercises.T
        usual = (vectors * exercises[places].mean(dim=1, keepdim=True)).sum(dim=2)
        values = (mean_q + centre + ADVANTAGE_UNIT * (scores.amax(dim=2) - usual)) / VALUE_UNIT
        advantages = (advantages - centre[:, None]) / ADVANTAGE_UNIT
        heads = rng.integers(scores.shape[1], size=len(states))
        choice = scores[np.arange(len(states)), heads].argmax(dim=1).cpu().numpy()
    for first in [*range(0, len(states), BATCH)] * PASSES:
        batch = slice(first, first + BATCH)
        hidden = hidden_layers(network, "value", seen[batch])
        exercises = torch.nn.functional.embedding(places[batch], _exercise_vectors(network, traits))
        guessed = (exercises - exercises.mean(dim=1, keepdim=True)) @ pupil_vectors(
            network, seen[batch]
        ).mT
        value_loss = torch.nn.functional.mse_loss(hidden @ network["value.out"], values[batch])
        optimiser.minimise(torch.nn.functional.mse_loss(guessed, advantages[batch]) + value_loss)
    return menu[choice]


def _exercise_vectors(network: Network, traits: Tensor) -> Tensor:
    """ψ. It depends on an exercise's traits alone, so what one teaches carries over to its like."""
    return hidden_layers(network, "trait", traits) @ network["trait.out"]


def _traits(log: Log, model: ReadableModel, support: Support) -> Floats:
    mix, ease = skill_mix(log.catalogue), model.ease
    hardest, easiest = np.quantile(ease[support.exercises], [0.02, 0.98])
    knots, gap = np.linspace(hardest, easiest, EASE_KNOTS, retstep=True)
    return np.column_stack(
        [
            2 * mix[:, support.skills].toarray(),
            2 * mix @ support.target_mix / support.target_mix.max(),
            np.exp(-0.5 * ((ease[:, None] - knots) / (gap + 1e-3)) ** 2),
            1 / np.sqrt(1 + support.answers),
        ]
    ).astype(np.float32)


def _lens(model: ReadableModel, support: Support, logged: Floats) -> Weights:
    """The linear map from a state to the planner's features."""
    lens = model.lens(np.column_stack([np.eye(model.size)[:, support.skills], support.target_mix]))
    lens /= (logged @ lens).std(axis=0) + 0.05
    shift = -(logged @ lens).mean(axis=0)
    seen = logged @ lens + shift
    return {
        "lens": lens,
        "shift": shift,
        "lowest": seen.min(axis=0) - 1,
        "highest": seen.max(axis=0) + 1,
    }


def _first_weights(
    seen: int, traits: int, heads: int, settings: PlannerSettings, rng: np.random.Generator
) -> Weights:
    def drawn(inputs: int, *outputs: int) -> Floats:
        return rng.normal(0, inputs**-0.5, (inputs, *outputs))

    weights, hidden = {}, settings.hidden
    for part, inputs in {"pupil": seen, "value": seen, "trait": traits}.items():
        weights[f"{part}.first"], weights[f"{part}.second"] = (
            drawn(inputs, hidden),
            drawn(hidden, hidden),
        )
        weights[f"{part}.first_bias"], weights[f"{part}.second_bias"] = rng.normal(
            0, 0.5, (2, hidden)
        )
    return weights | {
        "pupil.out": 0.1 * np.repeat(drawn(hidden, 1, settings.width), heads, axis=1),
        "value.out": np.zeros((hidden, heads)),
        "trait.out": drawn(hidden, settings.width),
    }

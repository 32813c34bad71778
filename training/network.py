"""The rule base in PyTorch, its loss, and its training. ``rules/trained.py`` is its NumPy twin."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from penumbral.forecasting.intervals import spread
from penumbral.forecasting.models.auto.own_past.situation import FEATURES, TERMS
from penumbral.forecasting.models.auto.rules import trained
from training.examples import Examples

WIDTHS, RULES = (192, 112), 64
BATCH, WARM_UP = 256, 50  # Series in a step of the optimiser, and steps until its full pace.
DECAY = 0.1
SIDE_LOSS = 0.08  # The weight of the rate's loss and of the correlation's, beside the pinball loss.
SLIGHT = 0.3  # A change to the filters' forecast below this many units costs by its square.
SQUASHED_VARIANCE = 0.38  # Of the tanh of a normal score.
SHARES, SCORES = (torch.tensor(each).float() for each in (spread.SHARES, spread.SCORES))
TAIL_WEIGHTS = (0.25 / (SHARES * (1 - SHARES))) ** 0.35  # A tail's pinball loss is small by nature.


class RuleBase(nn.Module):
    def __init__(self, sample: torch.Tensor) -> None:
        super().__init__()
        self.centre, self.scale = sample.mean((0, 1)), sample.std((0, 1)) + 0.1
        sizes = FEATURES, *WIDTHS, RULES, trained.OUTPUTS
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.layers[-1].weight.data *= 0.05
        self.layers[-1].bias.data *= 0

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the quantiles, and all outputs."""
        with torch.autocast("cpu", torch.bfloat16):
            signal = (features - self.centre) / self.scale
            for layer in self.layers[:-2]:
                signal = layer(signal).relu()
            outputs = self.layers[-1](self.layers[-2](signal).tanh()).float()
        median = (outputs[..., :TERMS] * features[..., :TERMS]).sum(-1) + outputs[
            ..., trained.CONSTANT
        ]
        gaps = torch.tensor(trained.USUAL_GAPS) * outputs[..., trained.GAPS : trained.RATE].exp()
        reaches = gaps @ torch.tensor(trained.FROM_GAPS)
        return trained.WEIGHT_SCALE * median[..., None] + reaches, outputs

    def loss(self, batch: Examples) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the whole loss, and its pinball part."""
        quantiles, outputs = self(batch.features.float())
        known, scores = batch.scores.isfinite(), batch.scores.nan_to_num()[..., None]
        misses = scores - quantiles
        pinball = (
            known[..., None] * TAIL_WEIGHTS * misses * (SHARES - (misses < 0).float())
        ).mean()
        caution = batch.caution * (quantiles[..., spread.MEDIAN] ** 2 + SLIGHT**2).sqrt()
        logs = outputs[..., trained.RATE]
        poisson = (known & batch.demands.isfinite()) * (
            logs.exp() - batch.demands.nan_to_num() * logs
        )
        normal = known * _normal_scores(scores, quantiles.detach())
        side = poisson.mean() + _correlation_loss(normal, batch.steps, outputs)
        return pinball + caution.mean() + SIDE_LOSS * side, pinball

    def arrays(self) -> list[np.ndarray]:
        """Return each layer's weights and constants, with the scaling of the features folded in."""
        parts = [
            part.detach().clone() for each in self.layers for part in (each.weight.T, each.bias)
        ]
        parts[1] -= self.centre / self.scale @ parts[0]
        parts[0] /= self.scale[:, None]
        return [np.ascontiguousarray(part.numpy(), np.float16) for part in parts]


def _normal_scores(scores: torch.Tensor, quantiles: torch.Tensor) -> torch.Tensor:
    knot = (scores > quantiles).sum(-1, keepdim=True).clamp(1, len(SCORES) - 1)
    low, high = quantiles.gather(-1, knot - 1), quantiles.gather(-1, knot)
    normal = SCORES[knot - 1] + SCORES.diff()[knot - 1] * (scores - low) / (high - low + 1e-6)
    return normal.clamp(-2.8, 2.8)[..., 0]


def _correlation_loss(
    normal: torch.Tensor, steps: torch.Tensor, outputs: torch.Tensor
) -> torch.Tensor:
    """Match the correlation to the products of two steps' normal scores."""
    shared, fading = (
        (1 + outputs[..., trained.SHARED].tanh()) / 2,
        outputs[:, :1, None, trained.FADING].exp(),
    )
    apart = (steps.log()[:, :, None] - steps.log()[:, None]).abs()
    correlation = shared[:, :, None] * shared[:, None] * torch.exp(-fading * apart)
    # Squashed scores follow the correlation of usual errors, and not that of rare shifts.
    products = normal.tanh()[:, :, None] * normal.tanh()[:, None] / SQUASHED_VARIANCE
    return ((apart > 0) * (products - correlation) ** 2).mean() / 2


def train(examples: Examples, epochs: int, seed: int) -> RuleBase:
    """Fit a rule base, and print its pinball loss on the series that were held out of the fit."""
    torch.manual_seed(seed)
    data = Examples._make(map(torch.from_numpy, examples))
    held_out, rows = torch.randperm(len(data.scores)).tensor_split([len(data.scores) // 50])
    base = RuleBase(data.features[rows[:20_000]].float())
    matrices = [layer.weight for layer in base.layers[:-1]]
    others = [base.layers[-1].weight, *(layer.bias for layer in base.layers)]
    optimisers = (
        torch.optim.Muon(matrices, 4e-3, DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 3e-3, weight_decay=DECAY / 2, fused=True),
    )
    steps = epochs * -(-len(rows) // BATCH)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            each, lambda step: min((step + 1) / WARM_UP, 1 - step / steps)
        )
        for each in optimisers
    ]
    for _ in range(epochs):
        for chosen in rows[torch.randperm(len(rows))].split(BATCH):
            base.zero_grad()
            base.loss(Examples._make(part[chosen] for part in data))[0].backward()
            nn.utils.clip_grad_norm_(base.parameters(), 0.3)
            for each in (*optimisers, *schedules):
                each.step()
    with torch.no_grad():
        print(f"Held-out loss: {base.loss(Examples._make(part[held_out] for part in data))[1]:.5f}")
    return base

"""Gradient descent, made to go far on one core."""

from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn
from tqdm import tqdm

Losses = dict[str, Tensor]

_MOMENTUM = 0.9
_DECAY = 0.03
_WARM_UP = 30
_REPORT_EVERY = 500


def fit(network: nn.Module, losses: Callable[[], Losses], steps: int, rate: float) -> None:
    """Hidden layers follow their orthogonalised momentum (Muon); the rest follow Adam. The rate falls to nothing."""
    network.train().to(memory_format=torch.channels_last)
    hidden = [weights for weights in network.parameters() if weights.ndim > 1 and len(weights) > 4]
    adam = torch.optim.Adam([weights for weights in network.parameters() if all(weights is not h for h in hidden)])
    momenta = [torch.zeros_like(weights) for weights in hidden]
    totals: dict[str, float] = defaultdict(float)
    for step in tqdm(range(1, steps + 1), type(network).__name__, disable=None):
        now = rate * min(step / _WARM_UP, 1, (1 - (step - 1) / steps) / 0.7)
        parts = losses()
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        adam.param_groups[0]["lr"] = now
        adam.step()
        with torch.no_grad():
            for weights, momentum in zip(hidden, momenta, strict=True):
                momentum.mul_(_MOMENTUM).add_(weights.grad)
                update = _orthogonal((weights.grad + _MOMENTUM * momentum).flatten(1))
                weights.mul_(1 - now * _DECAY).sub_(update.view_as(weights), alpha=now * 0.2 * max(update.shape) ** 0.5)
        for name, part in parts.items():
            totals[name] += part.item() / _REPORT_EVERY
        if step % _REPORT_EVERY == 0:
            tqdm.write(f"step {step}: " + ", ".join(f"{name} {total:.4f}" for name, total in totals.items()))
            totals.clear()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1. PyTorch's own Muon takes no convolutions."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix

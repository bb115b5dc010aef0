"""The classifiers of engine/hands/classifiers.py in PyTorch, and their fitting."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from engine.hands import blobs
from engine.hands.classifiers import RING_KERNEL, RING_STRIDES
from engine.hands.shapes import SHAPES
from engine.hands.types import Floats
from training.hands.examples import Examples

BATCH = 128
REAL_SHARE = 0.3
SMOOTHING = 0.02


class SkeletonNet(nn.Module):
    steps = 2500

    def __init__(self) -> None:
        super().__init__()
        self.dense = nn.ModuleList([nn.Linear(420, 96), nn.Linear(96, 48), nn.Linear(48, len(SHAPES))])

    def forward(self, values: Tensor) -> Tensor:
        return _through(self.dense, 2 * (values + 0.03 * torch.randn_like(values) - 1))

    def arrays(self) -> dict[str, Floats]:
        arrays = _arrays("skeleton", self.dense)
        first = arrays["skeleton.0"]  # Takes in the centring that `forward` does.
        first[:-1] *= 2
        first[-1] -= first[:-1].sum(axis=0)
        return arrays


class PatchNet(nn.Module):
    steps = 4000

    def __init__(self) -> None:
        super().__init__()
        widths = (2 * blobs.RINGS, 48, 64, 96)
        self.ring = nn.ModuleList(nn.Conv1d(*widths[n : n + 2], RING_KERNEL, s) for n, s in enumerate(RING_STRIDES))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for width in widths[1:])
        self.dense = nn.ModuleList([nn.Linear(2 * widths[-1], 96), nn.Linear(96, len(SHAPES))])

    def forward(self, patches: Tensor) -> Tensor:
        values = patches.transpose(1, 2).roll(int(torch.randint(blobs.ANGLES, ())), 2)
        # An 8-bit picture's relief has no known scale, and some have next to none.
        values[:, blobs.RINGS :] *= torch.rand(len(values), 1, 1) * 1.6
        values = values.flip(2) if torch.rand(()) < 0.5 else values
        for convolution, norm in zip(self.ring, self.norms, strict=True):
            values = norm(convolution(torch.cat([values, values[..., : RING_KERNEL - 1]], 2))).relu()
        return _through(self.dense, torch.cat([values.amax(2), values.mean(2)], 1))

    def arrays(self) -> dict[str, Floats]:
        fused = [nn.utils.fuse_conv_bn_eval(*pair) for pair in zip(self.ring.eval(), self.norms.eval(), strict=True)]
        return _arrays("ring", fused) | _arrays("patch", self.dense)


def taught(kind: type[Any], drawn: Examples, seed: int) -> Any:
    """A new network that has seen drawn hands only."""
    torch.manual_seed(seed)
    return _fit(kind(), [(drawn, BATCH)], kind.steps, 4e-3)


def tuned(net: Any, drawn: Examples, real: Examples, seed: int) -> Any:
    """A copy that has also seen real ones. The drawn stay in, for the shapes that no picture shows."""
    torch.manual_seed(seed)
    share = round(REAL_SHARE * BATCH)
    return _fit(copy.deepcopy(net), [(drawn, BATCH - share), (real, share)], 600, 1.5e-3)


def _fit(net: Any, mix: Sequence[tuple[Examples, int]], steps: int, rate: float) -> Any:
    optimiser = torch.optim.AdamW(net.train().parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.15)
    for _ in range(steps):
        picks = [(examples, torch.randint(len(examples.inputs), (count,)).numpy()) for examples, count in mix]
        inputs = torch.from_numpy(np.concatenate([examples.inputs[rows] for examples, rows in picks]))
        allowed = torch.from_numpy(np.concatenate([examples.allowed[rows] for examples, rows in picks]))
        chances = net(inputs).log_softmax(1)
        loss = -chances.masked_fill(~allowed, -1e4).logsumexp(1).mean() - SMOOTHING * chances.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return net


def _through(layers: Any, values: Tensor) -> Tensor:
    for layer in layers[:-1]:
        values = layer(values).relu()
    return layers[-1](values)


def _arrays(name: str, layers: Any) -> dict[str, Floats]:
    return {
        f"{name}.{n}": np.vstack([layer.weight.detach().numpy().T.reshape(-1, len(layer.bias)), layer.bias.detach()])
        for n, layer in enumerate(layers)
    }

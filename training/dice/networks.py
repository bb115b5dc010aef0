"""The networks' layers. All take batches of BGR bytes, as the engine holds them."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.dice.network.crop import FOOTING_SIDE, SIDE
from engine.dice.network.sessions import Network


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


def _levelled(pictures: Tensor) -> Tensor:
    planes = pictures.permute(0, 3, 1, 2).float()
    planes = planes - planes.mean((2, 3), keepdim=True)
    return planes / ((planes * planes).mean((1, 2, 3), keepdim=True) + 16).sqrt()


class Finder(nn.Module):
    """For every fourth pixel: the odds that a top face is centred near, the way to its centre, and its size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 16, 2))
        self.coarse = nn.Sequential(_layer(16, 32, 2), _layer(32, 32))
        self.wide = nn.Sequential(_layer(32, 32), _layer(32, 32))
        self.narrow = _layer(32, 16, kernel=1)
        self.head = nn.Sequential(_layer(16, 8), nn.Conv2d(8, 4, 1))
        self.head[-1].bias.data[0] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.permute(0, 3, 1, 2).float())
        coarse = self.coarse(fine)
        return self.head(fine + _doubled(self.narrow(coarse + self.wide(coarse))))


class Reader(nn.Module):
    """For a close-up: the answers that `engine.dice.network.looks` names, and a map of its top face's pips."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, kernel=4), _layer(16, 16))
        self.middle = nn.Sequential(_layer(16, 32, 2), _layer(32, 32))
        self.coarse = _layer(32, 64, 2)
        self.deep = nn.Sequential(_layer(64, 64), _layer(64, 64))
        self.layout = nn.Sequential(_layer(64, 16, kernel=1), nn.Flatten())
        # Summing over places counts pips wherever they lie, which a dense layer would have to learn place by place.
        self.tally = nn.Sequential(_layer(64, 96, kernel=1), nn.AdaptiveAvgPool2d(1), nn.Flatten())
        features = 16 * (SIDE // 8) ** 2 + 96 + 32
        self.answers = nn.Sequential(
            nn.BatchNorm1d(features), nn.Linear(features, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 16)
        )
        self.to_middle, self.to_fine = nn.Conv2d(64, 32, 1), _layer(32, 16, kernel=1)
        self.pips = nn.Sequential(nn.Conv2d(16, 4, 3, padding=1), nn.PixelShuffle(2))
        self.pips[0].bias.data[:] = -4

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(_levelled(pictures))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.deep(coarse)
        top = functional.relu(middle + _doubled(self.to_middle(coarse)))
        answers = self.answers(torch.cat([self.layout(coarse), self.tally(coarse), top.mean((2, 3))], 1))
        return answers, self.pips(fine + _doubled(self.to_fine(top)))[:, 0]


class Inspector(nn.Module):
    """For a view of a die's footing: the odds that it is cocked, and that it is stacked."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, kernel=4), _layer(16, 24, 2), _layer(24, 24), _layer(24, 48, 2))
        self.middle = nn.Sequential(_layer(48, 48), _layer(48, 48))
        self.answers = nn.Sequential(
            _layer(48, 64, 2), nn.Flatten(), nn.Linear(64 * 9, 64), nn.BatchNorm1d(64), nn.ReLU(), nn.Linear(64, 2)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(_levelled(pictures))
        return self.answers(fine + self.middle(fine))


def export(network: nn.Module, path: Path) -> Network:
    """Save it, and give it back as the engine runs it."""
    free = {0: "batch", 1: "height", 2: "width"} if isinstance(network, Finder) else {0: "batch"}
    side = FOOTING_SIDE if isinstance(network, Inspector) else SIDE
    blank = torch.zeros((1, side, side, 3), dtype=torch.uint8)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.eval(), (blank,), path, input_names=["pictures"], dynamic_axes={"pictures": free}, dynamo=False
        )
    return Network(path.read_bytes())

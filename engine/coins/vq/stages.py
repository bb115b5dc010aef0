"""Each stage of the paper's method as a picture."""

import cv2
import numpy as np

from engine.coins.ellipses import Array
from engine.coins.vq import method
from engine.coins.vq.codebook import Codebook, nearest
from engine.coins.vq.edges import TEMPLATES, Edges, Parameters, find_edges, segment
from engine.stages import Stage, Walkthrough
from engine.types import Picture

_WIDTH, _HEIGHT = 640, 480
_ACCENT, _MARK, _TEXT = (255, 196, 108), (87, 200, 255), (235, 235, 235)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def stages(picture: Picture, codebook: Codebook, parameters: Parameters) -> Walkthrough:
    small, coin = segment(picture, parameters)
    shown = [
        Stage("Picture", _framed(small), "The corners give the background's red, green and blue."),
        Stage("Segmented", _framed(small * coin[..., None]), "Black is within the background's range in all three."),
    ]
    reading, figures = method.read(picture, codebook, parameters), {}
    if edges := find_edges(picture, parameters):
        likelihoods = codebook.log_likelihoods(edges.places)
        response = cv2.convertScaleAbs(edges.response, alpha=0.5, beta=128)
        template = "; ".join(" ".join(f"{cell:.0f}" for cell in row) for row in TEMPLATES[parameters.template])
        shown += [
            Stage("Centroid and crop", _framed(_searched(edges)), "Four rays go out until each meets background."),
            Stage("Edge template", _framed(response), f"Its rows are {template}."),
            Stage("Threshold", _framed(edges.marked * np.uint8(255)), "The white pixels' places are scaled to 0 to 1."),
            Stage("Codebook", _framed(_cells(codebook, edges)), "LBG's centroids and cells, with the edges in each."),
            Stage("Histograms", _histograms(codebook, edges), "Bars are this coin's edges; dots are each class's."),
        ]
        best = max(likelihoods.values())
        figures = {"Edge pixels": f"{len(edges.places):,}"}
        figures |= {f"ln L, {name}": f"{value - best:.1f}" for name, value in likelihoods.items()}
    return Walkthrough(shown, reading.as_json(), figures)


def _framed(pixels: Array) -> Picture:
    zoom = min(_WIDTH / pixels.shape[1], _HEIGHT / pixels.shape[0])
    width, height = (max(1, round(side * zoom)) for side in pixels.shape[1::-1])
    out, left, top = np.zeros((_HEIGHT, _WIDTH, 3), np.uint8), (_WIDTH - width) // 2, (_HEIGHT - height) // 2
    out[top : top + height, left : left + width] = np.atleast_3d(cv2.resize(pixels, (width, height)))
    return out


def _searched(edges: Edges) -> Array:
    out: Array = edges.picture * edges.coin[..., None]
    (x, y), (left, top, right, bottom) = edges.centroid, edges.box
    cv2.rectangle(out, (left, top), (right - 1, bottom - 1), _ACCENT)
    for end in ((left, y), (right - 1, y), (x, top), (x, bottom - 1)):
        cv2.arrowedLine(out, edges.centroid, end, _MARK, 1, cv2.LINE_AA)
    return out


def _cells(codebook: Codebook, edges: Edges) -> Array:
    side = _HEIGHT // 2
    cells = nearest(np.mgrid[:side, :side].T.reshape(-1, 2) / (side - 1), codebook.centroids).astype(np.uint8)
    borders = cv2.morphologyEx(cells.reshape(side, side), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0
    out = np.dstack([cv2.resize(edges.marked * np.uint8(110), (side, side), interpolation=cv2.INTER_AREA)] * 3)
    out[borders] = _ACCENT
    large = cv2.resize(out, (_HEIGHT, _HEIGHT))
    for centre in np.rint(codebook.centroids * _HEIGHT).astype(int).tolist():
        cv2.circle(large, centre, 6, _MARK, cv2.FILLED, cv2.LINE_AA)
    return large


def _histograms(codebook: Codebook, edges: Edges) -> Picture:
    out, own = np.zeros((_HEIGHT, _WIDTH, 3), np.uint8), codebook.counts(edges.places) / len(edges.places)
    row, pitch = _HEIGHT // len(codebook.names), _WIDTH // len(own)
    scale = (row - 36) / max(own.max(), codebook.histograms.max())
    for number, (name, histogram) in enumerate(zip(codebook.names, codebook.histograms, strict=True), 1):
        floor = number * row - 6
        cv2.putText(out, name, (4, floor - row + 32), _FONT, 0.9, _TEXT, 2, cv2.LINE_AA)
        for x, bar, dot in zip(range(0, _WIDTH, pitch), own * scale, histogram * scale, strict=True):
            cv2.rectangle(out, (x + 3, floor), (x + pitch - 3, floor - round(bar)), (140, 108, 60), cv2.FILLED)
            cv2.circle(out, (x + pitch // 2, floor - round(dot)), 4, _MARK, cv2.FILLED, cv2.LINE_AA)
    return out

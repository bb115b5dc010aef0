"""Each stage of the grey method as a picture."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from engine.dice.grey import method
from engine.dice.grey.method import Analysis, Parameters
from engine.dice.grey.segment import Grey, Setting, segment
from engine.dice.types import Die
from engine.pictures import shrink
from engine.stages import Stage, Walkthrough
from engine.types import Picture, Point, Region

_WIDTH = 640
_CLOSEST = 0.25
_COLOURS = [(255, 196, 108), (87, 200, 255), (154, 217, 95), (200, 138, 255), (255, 255, 120), (90, 130, 255)]
_SURE, _DOUBTFUL = (154, 217, 95), (87, 200, 255)


class _Lens:
    """Shows a part of the working picture at a size fit for drawing on."""

    def __init__(self, grey: Grey, dice: Sequence[Die]) -> None:
        whole = np.array(grey.shape[::-1])
        low, high = np.zeros(2), whole.astype(float)
        if dice:
            places, margin = np.array([(die.x, die.y) for die in dice]), 1.3 * max(die.size for die in dice)
            low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
        size = np.ceil(whole * np.clip(((high - low) / whole).max(), _CLOSEST, 1)).astype(int)
        self.left, self.top = np.clip((low + high - size) / 2, 0, whole - size).astype(int).tolist()
        self.width, self.height = size.tolist()
        self.scale: float = _WIDTH / max(self.width, self.height)

    def show(self, pixels: Grey) -> Picture:
        part = pixels[self.top : self.top + self.height, self.left : self.left + self.width]
        size = max(1, round(self.width * self.scale)), max(1, round(self.height * self.scale))
        shown = cv2.resize(part, size, interpolation=cv2.INTER_LINEAR)
        return np.asarray(shown if shown.ndim == 3 else cv2.cvtColor(shown, cv2.COLOR_GRAY2BGR), np.uint8)

    def at(self, place: Point) -> tuple[int, int]:
        x, y = place
        return int((x + 0.5 - self.left) * self.scale), int((y + 0.5 - self.top) * self.scale)


def stages(
    picture: Picture,
    *,
    count: int | None,
    region: Region | None = None,
    close_up: bool = False,
    **parameters: Any,
) -> Walkthrough:
    """Read a picture with the fields of `Parameters` set by hand. `close_up` crops the stages to the dice."""
    picture = shrink(picture, method.LONGEST_SIDE)
    grey, given = method.to_grey(picture), Parameters(**parameters)
    analysis = method.analyse(grey, given, count=count, region=region)
    setting = analysis.settings[0] if analysis.settings else Setting(128, bool(given.dark), given.kernel or 1)
    masks = segment(grey, setting)
    # Framed apart from the parameters, so that the view holds still while they change.
    lens = _Lens(grey, method.locate(picture, count=count, region=region, die_size=None) if close_up else ())
    kernel = f"The kernel is {setting.kernel} × {setting.kernel}{', which changes nothing' * (setting.kernel == 1)}."
    side = "at or below" if setting.dark else "above"
    shown = [
        Stage("Grey", lens.show(grey), "The green channel, lightly smoothed."),
        Stage("Threshold", lens.show(masks.binary), f"White is {side} {setting.threshold}."),
        Stage("Hole filling", lens.show(masks.filled), "Whatever white encloses turns white."),
        Stage("Holes", lens.show(masks.holes), "The filled picture less the thresholded one."),
        Stage("Closing", lens.show(masks.closed), f"Mends broken pips. {kernel}"),
        Stage("Opening", lens.show(masks.opened), f"Removes specks. {kernel}"),
        Stage("Pip centres", _pips(lens, grey, analysis), f"{len(analysis.pips)} round holes lie on dice."),
        Stage("Grey clustering", _clusters(lens, grey, analysis), "Each pip is joined to its cluster's centre."),
        Stage("Faces", _faces(lens, picture, analysis), _how_grouped(analysis)),
    ]
    chosen = {"threshold": setting.threshold, "kernel": setting.kernel}
    return Walkthrough(shown, analysis.reading.as_json(), _figures(analysis, setting), chosen)


def _pips(lens: _Lens, grey: Grey, analysis: Analysis) -> Picture:
    out = lens.show(grey // 2)
    for pip in analysis.pips:
        cv2.circle(out, lens.at(pip.place), round(pip.diameter / 2 * lens.scale), _COLOURS[0], 1, cv2.LINE_AA)
        cv2.circle(out, lens.at(pip.place), 2, _COLOURS[0], cv2.FILLED, cv2.LINE_AA)
    return out


def _clusters(lens: _Lens, grey: Grey, analysis: Analysis) -> Picture:
    out = lens.show(grey // 4)
    if clustering := analysis.clustering:
        for pip, label in zip(analysis.pips, clustering.labels.tolist(), strict=True):
            colour, centre = _COLOURS[label % len(_COLOURS)], lens.at(tuple(clustering.centres[label]))
            cv2.line(out, lens.at(pip.place), centre, colour, 2, cv2.LINE_AA)
            cv2.circle(out, lens.at(pip.place), round(pip.diameter / 2.5 * lens.scale), colour, cv2.FILLED, cv2.LINE_AA)
    return out


def _faces(lens: _Lens, picture: Picture, analysis: Analysis) -> Picture:
    out = lens.show(picture // 2)
    for die in analysis.reading.dice:
        colour = _SURE if analysis.reading.sure else _DOUBTFUL
        (x, y), radius = lens.at((die.x, die.y)), max(12, round(die.size / 2 * lens.scale))
        cv2.circle(out, (x, y), radius, colour, 2, cv2.LINE_AA)
        font = cv2.FONT_HERSHEY_SIMPLEX, min(radius, 40) / 24
        (width, height), _ = cv2.getTextSize(str(die.face), *font, 2)
        cv2.putText(out, str(die.face), (x - width // 2, y + height // 2), *font, (255, 255, 255), 2, cv2.LINE_AA)
    return out


def _how_grouped(analysis: Analysis) -> str:
    if analysis.regrouped:
        return f"The pip patterns grouped {analysis.regrouped} of them, where clusters were not legal faces."
    if analysis.illegal or not analysis.clustering:
        return "Neither clusters nor pip patterns account for all the dice."
    return "Every cluster is a legal face."


def _figures(analysis: Analysis, shown: Setting) -> dict[str, str]:
    settings = analysis.settings or [shown]
    figures = {
        "Polarity": ", then ".join("dark dice" if setting.dark else "light dice" for setting in settings),
        "Threshold": ", then ".join(str(setting.threshold) for setting in settings),
        "Pips": str(len(analysis.pips)),
    }
    if clustering := analysis.clustering:
        figures["Clusters"] = f"{len(clustering.centres)}{'' if clustering.converged else ', not as expected'}"
        figures["Optimal ω"], figures["Optimal ξ"] = f"{clustering.omega:.2f}", f"{clustering.xi:.1f}"
        figures["PI"] = f"{clustering.performance_index:.2f} px"
        figures["Iterations"] = str(clustering.iterations)
    return figures

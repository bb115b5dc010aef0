"""What one face says by itself, before its size is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.coins import matching, relief
from engine.coins.ellipses import Array
from engine.coins.model import NOT_MONEY, SIDES, CoinModel
from engine.coins.types import NAMES, US_COINS, Side

MANY_FACES = NAMES.index("quarter")
"""It has had over a hundred reverses, so failing to match one says little against it."""
TRACE = 3.8
"""A score that few other faces reach against any one design."""
RARE_QUARTER = len(NAMES)
"""The look's last class, after those of NAMES: such reverses look unlike the common faces."""


@dataclass(frozen=True, eq=False)
class Face:
    field: Array
    spectrum: Array
    looks: Array

    @classmethod
    def of(cls, pixels: Array) -> "Face":
        field = relief.ridges(pixels)
        spectrum = relief.spectra(field, matching.AS_FOUND)[0]
        return cls(field, spectrum, relief.looks(pixels, spectrum))


@dataclass(frozen=True, eq=False)
class Evidence:
    scores: Array
    """The best match of each design, and last of the templates that are not money."""
    sides: Sequence[Side | None]
    step: Array
    """What takes the outline onto the matched design."""
    look: Array
    oddity: float
    """About 0 for a usual US coin."""
    tint: Array
    """Redness and yellowness."""

    @property
    def matched(self) -> bool:
        return bool(self.scores.max() > matching.MATCHED)


def is_mirrored(model: CoinModel, faces: Sequence[Face]) -> bool:
    """Whether a picture's faces match better as a mirror shows them, as some webcams do."""
    if not faces:
        return False
    plain, mirror = (
        np.maximum(_first_scores(model, faces, templates).max(axis=1), matching.MATCHED - 1.5).sum()
        for templates in (model.templates.patterns, model.templates.in_mirror)
    )
    return bool(mirror > plain + 1)


def gather(model: CoinModel, faces: Sequence[Face], *, mirrored: bool = False) -> list[Evidence]:
    if not faces:
        return []
    templates = model.templates.in_mirror if mirrored else model.templates.patterns
    owned = model.templates.designs == np.append(np.arange(len(model.designs)), NOT_MONEY)[:, None]
    looks = np.stack([face.looks for face in faces])
    oddities = np.log((model.oddity.logits(looks) ** 2).mean(axis=1))
    firsts, gathered = _first_scores(model, faces, templates), []
    for face, first, look, oddity in zip(faces, firsts, model.look.logits(looks), oddities, strict=True):
        each, step = matching.search(face.field, model.whitening, templates, first)
        by_design = each * owned
        scores = by_design.max(axis=1)
        sides = model.templates.sides[by_design.argmax(axis=1)] * (scores > matching.MATCHED - 1)
        step = step * (scores.max() > matching.MATCHED - 1)
        named_sides = [SIDES[side] for side in sides]
        gathered.append(Evidence(scores, named_sides, step, look, oddity, face.looks[:2]))
    return gathered


def features(evidence: Evidence) -> Array:
    """designs x features. One judge weighs them for every design, so a taught one needs no fitting of its own."""
    scores, us = evidence.scores[:-1], len(US_COINS)
    unmatched = ((matching.MATCHED - scores) / (matching.MATCHED - TRACE)).clip(0, 1)
    look = evidence.look[:us].copy()
    look[MANY_FACES] = np.logaddexp(look[MANY_FACES], evidence.look[RARE_QUARTER])
    any_us = np.logaddexp.reduce(look)
    which, money = np.full(len(scores), -np.log(us)), np.zeros(len(scores))
    which[:us], money[:us] = look - any_us, any_us - evidence.look[us]
    many_faces = np.arange(len(scores)) == MANY_FACES
    columns = [
        np.ones_like(scores),
        unmatched,
        scores.clip(matching.MATCHED, 14) - matching.MATCHED,
        unmatched * many_faces,
        (TRACE - scores).clip(0, 1) * ~many_faces,
        -np.log1p(-which),
        np.arcsinh(money.clip(None, 0)),
        (np.arange(len(scores)) < us) * max(evidence.oddity, 0),
    ]
    return np.column_stack(columns)


def log_odds(model: CoinModel, evidence: Evidence) -> Array:
    """Of each design against `other`."""
    odds: Array = model.judge.logits(features(evidence))[:, 0]
    # A taught design has no look to vouch for it, so it counts only where it plainly matches.
    odds[len(US_COINS) :] -= 4 * np.maximum(0, matching.MATCHED + 1 - evidence.scores[len(US_COINS) : -1])
    known_other = evidence.scores[-1] > matching.MATCHED
    odds -= known_other * 4 * np.maximum(0, evidence.scores[-1] - evidence.scores[:-1] + 1)
    return odds


def chances(odds: Array) -> Array:
    """From faces x log odds to probabilities, with `other` last."""
    logits = np.column_stack([odds, np.zeros(len(odds))])
    shares: Array = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    return shares


def _first_scores(model: CoinModel, faces: Sequence[Face], templates: Array) -> Array:
    patterns = model.whitening.patterns(np.stack([face.spectrum for face in faces]))
    scores: Array = matching.correlate(patterns, templates).max(axis=2)
    return scores

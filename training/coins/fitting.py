"""From examples to a model."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from engine.coins import evidence, matching, relief, templates
from engine.coins.ellipses import Array
from engine.coins.evidence import Evidence, Face
from engine.coins.matching import Whitening
from engine.coins.model import NOT_MONEY, SIDES, CoinModel, Network, Templates
from engine.coins.types import NAMES, US_COINS
from training.coins.examples import DRAWN, Example, RimExamples, collect, degraded
from training.coins.photographs import Photograph

_FOLDS = 3
_MOST_JUDGED = 200
"""Faces of one source."""
_LOOKALIKES = 0.05
"""How many foreign coins that look just like a US coin the judge is told to expect, for each real one."""
_FAINT = 4.6
"""A score that shows a worn or dark coin to be of a face, once its design is known."""
_UNFITTED = Network((np.zeros((1, 1), np.float32),))


@dataclass(frozen=True, eq=False)
class Study:
    """An example, described once for all the fits that use it."""

    source: str
    label: int
    side: str
    face: Face
    looks: Array
    """Of the face, and of two worse copies."""

    @classmethod
    def of(cls, example: Example, rng: np.random.Generator) -> "Study":
        face, *worse = (Face.of(each.pixels) for each in (example, degraded(example, rng), degraded(example, rng)))
        looks = np.stack([each.looks for each in (face, *worse)])
        return cls(example.source, NAMES.index(example.name), example.side, face, looks)


def studied(photographs: Sequence[Photograph], seed: int) -> tuple[list[Study], list[RimExamples]]:
    rng = np.random.default_rng(seed)
    examples, rims = collect(photographs, rng)
    return [Study.of(example, rng) for example in examples], rims


def fit(studies: Sequence[Study], rims: Sequence[RimExamples], seed: int) -> CoinModel:
    """The judge learns from evidence about sources that the templates and the look were not fitted on."""
    judged: list[tuple[Study, Evidence]] = []
    for fold in _folds(studies):
        inner = _faces_model([study for study in studies if study.source not in fold])
        for source in fold:
            held = [study for study in studies if study.source == source]
            held = held[:: -(-len(held) // _MOST_JUDGED)]
            faces = [study.face for study in held]
            judged += zip(held, evidence.gather(inner, faces, mirrored=evidence.is_mirrored(inner, faces)), strict=True)
    return replace(_faces_model(studies), rim=_rim(rims, seed), judge=_judge(judged))


def _folds(studies: Sequence[Study]) -> list[list[str]]:
    sources = [source for source, _ in Counter(s.source for s in studies if s.source != DRAWN).most_common()]
    return [sources[fold::_FOLDS] for fold in range(_FOLDS)]


def _weights(studies: Sequence[Study]) -> Array:
    """A large source counts for more than a small one, but not in proportion."""
    counts = Counter((study.source, study.label) for study in studies)
    weights = np.array([counts[study.source, study.label] ** -0.5 for study in studies])
    return np.asarray(weights / weights.mean())


def _faces_model(studies: Sequence[Study]) -> CoinModel:
    whitening = Whitening.fit(np.stack([study.face.spectrum for study in studies if study.source != DRAWN]))
    found, classes = [], np.array([study.label for study in studies])
    for label in range(len(US_COINS)):
        own = np.flatnonzero(classes == label)
        coins = [studies[number] for number in own.tolist()]
        patterns, common = _aligned(coins, whitening)
        found += [(template, label, side) for template, side in _templates(coins, patterns)]
        if label == evidence.MANY_FACES:
            classes[own[~common]] = evidence.RARE_QUARTER
    foreign = [study for study in studies if study.label == len(US_COINS) and study.source != DRAWN]
    faces = whitening.patterns(np.stack([study.face.spectrum for study in foreign]))
    found += [(each, NOT_MONEY, 0) for each, _ in templates.averages(faces, _weights(foreign), least=6, most=10)]
    known = Templates(*map(np.array, zip(*found, strict=True)))
    return CoinModel(US_COINS, whitening, known, _UNFITTED, _look(studies, classes), _oddity(studies), _UNFITTED)


def _aligned(studies: Sequence[Study], whitening: Whitening) -> tuple[Array, Array]:
    """One design's patterns, and which are of its common faces.

    Those faces set right the outlines that are off and the pictures that are mirrored, which would otherwise make
    templates of their own.
    """
    patterns = whitening.patterns(np.stack([study.face.spectrum for study in studies]))
    common = np.stack([template for template, _ in templates.averages(patterns, _weights(studies), least=8, most=4)])
    best = matching.correlate(patterns, common).max(axis=(1, 2))
    for number in np.flatnonzero(best < matching.MATCHED).tolist():
        for seen in _views(studies[number].face.field):
            scores, step = matching.search(seen, whitening, common, np.zeros(len(common)))
            best[number] = max(best[number], scores.max())
            if scores.max() > matching.MATCHED:
                patterns[number] = whitening.patterns(relief.spectra(seen, relief.places(step[None])))[0]
                break
    return patterns, best > _FAINT


def _views(field: Array) -> Iterator[Array]:
    """As it is, in a mirror, and enlarged for when the outline is a holder's."""
    yield field
    yield field[..., ::-1] * np.array([[[1]], [[-1]], [[1]]], np.float32)
    for zoom in (1.15, 1.3):
        larger = cv2.getRotationMatrix2D(relief.CENTRED[:2].tolist(), 0, zoom)
        yield np.array([cv2.warpAffine(part, larger, part.shape) for part in field])


def _templates(studies: Sequence[Study], patterns: Array) -> Iterator[tuple[Array, int]]:
    """The faces that many examples show, then the rare ones: two examples that are like nothing else."""
    weights = _weights(studies)
    found = list(templates.averages(patterns, weights, least=6, most=6))
    rare = np.flatnonzero(matching.correlate(patterns, np.stack([each for each, _ in found])).max(axis=(1, 2)) < _FAINT)
    found += [(each, rare[own]) for each, own in templates.averages(patterns[rare], weights[rare], least=2, most=60)]
    for template, members in found:
        votes = Counter(studies[member].side for member in members)
        side = max(("tails", "heads"), key=votes.__getitem__)
        # Close-ups are nearly all upright, so the commonest turn makes the template upright too.
        turns = matching.correlate(patterns[members], template[None])[:, 0].argmax(axis=1)
        yield (
            matching.turned(template[None], -np.array([np.bincount(turns).argmax()]))[0],
            SIDES.index(side if votes[side] else None),
        )


def _look(studies: Sequence[Study], classes: Array) -> Network:
    looks = np.vstack([study.looks for study in studies])
    labels, weights = np.repeat(classes, 3), np.repeat(_weights(studies), 3)
    weights /= np.bincount(labels, weights)[labels] / len(labels) * (classes.max() + 1)
    scaler = StandardScaler().fit(looks)
    fitted = LogisticRegression(C=0.03, max_iter=300, tol=1e-3).fit(scaler.transform(looks), labels, weights)
    return _network(scaler, [fitted.coef_.T], [fitted.intercept_])


def _oddity(studies: Sequence[Study]) -> Network:
    """Fitted on US coins alone, so it also notices kinds of thing that no example showed."""
    coins = [study for study in studies if study.label < len(US_COINS)]
    looks = np.vstack([study.looks for study in coins])
    scaler = StandardScaler().fit(looks)
    values, vectors = np.linalg.eigh(np.cov(scaler.transform(looks).T, aweights=np.repeat(_weights(coins), 3)))
    return _network(scaler, [vectors / np.sqrt(values + 0.05)], [np.zeros(len(values))])


def _rim(rims: Sequence[RimExamples], seed: int) -> Network:
    measures, real = np.vstack([each.measures for each in rims]), np.concatenate([each.real for each in rims])
    scaler = StandardScaler().fit(measures)
    network = MLPClassifier((32,), alpha=0.02, batch_size=256, learning_rate_init=0.005, max_iter=40, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaler.transform(measures), real)
    return _network(scaler, network.coefs_, network.intercepts_)


def _judge(judged: Sequence[tuple[Study, Evidence]]) -> Network:
    """A choice among designs is fitted as a logistic regression on the right one's features less each wrong one's."""
    rows, weights = [], []
    other = len(US_COINS)
    for (study, seen), weight in zip(judged, _weights([study for study, _ in judged]), strict=True):
        cases = [(seen, study.label, weight)]
        if study.label != other:
            scores = seen.scores.copy()
            scores[study.label] = scores[(study.label + 2) % other]
            cases.append((replace(seen, scores=scores), other, weight * _LOOKALIKES))
        for case, label, share in cases:
            choices = np.pad(evidence.features(case), ((0, 1), (0, 0)))
            rows += list(choices[label] - np.delete(choices, label, axis=0))
            weights += [share] * other
    both_ways = np.vstack([rows, np.negative(rows)]), np.repeat([1, 0], len(rows)), np.tile(weights, 2)
    fitted = LogisticRegression(C=1, fit_intercept=False, max_iter=300).fit(*both_ways)
    return Network((np.vstack([fitted.coef_.T, [0]]).astype(np.float32),))


def _network(scaler: Any, weights: Sequence[Array], biases: Sequence[Array]) -> Network:
    """The scaler is folded into the first layer."""
    first = weights[0] / scaler.scale_[:, None]
    layers = [(first, biases[0] - scaler.mean_ @ first), *zip(weights[1:], biases[1:], strict=True)]
    return Network(tuple(np.vstack(layer).astype(np.float32) for layer in layers))

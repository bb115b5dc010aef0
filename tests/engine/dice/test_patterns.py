import numpy as np
import pytest

from engine.dice import patterns


def placed(faces, rng, columns=1, size=40):
    """The pips of touching dice, turned, shaken a little and shuffled."""
    pips = []
    for index, face in enumerate(faces):
        pattern = (patterns.PATTERNS[face] @ (1, 1j)) * 1j ** rng.integers(4)
        pips += list(pattern * patterns.PITCH + complex(index % columns, index // columns))
    points = rng.permutation(pips) * size * np.exp(1j * rng.uniform(0, 7)) + 300 + 200j
    return np.column_stack([points.real, points.imag]) + rng.normal(0, 0.2, (len(points), 2))


@pytest.mark.parametrize("face", range(1, 7))
@pytest.mark.parametrize("stretch", [1, 1.4])
def test_each_face_fits_at_any_turn(face, stretch):
    rng = np.random.default_rng(face)
    for _ in range(20):
        fit = patterns.fit(placed([face], rng) * (1, stretch))
        assert (fit.face, fit.legal) == (face, True)
        assert fit.centre == pytest.approx((300, 200 * stretch), abs=1.5)


@pytest.mark.parametrize(
    "pips",
    [
        [(0, 0), (2, 0), (0, 2)],
        [(0, 0), (1, 0), (2, 0), (3, 0)],
        [(0, 0), (2, 0), (0, 2), (1, 1)],
        patterns.PATTERNS[6][:5],
        [*patterns.PATTERNS[6], (0, 0)],
        [(1, 1), (1, 1)],
    ],
    ids=["four less one", "a line", "five less a corner", "six less one", "seven", "one twice"],
)
def test_other_shapes_are_not_faces(pips):
    assert not patterns.fit(pips).legal


@pytest.mark.parametrize("columns", [2, 3, 6])
def test_dice_abreast_are_separated(columns):
    rng = np.random.default_rng(columns)
    for _ in range(10):
        faces = rng.integers(2, 7, 6).tolist()
        fits = patterns.separate(placed(faces, rng, columns), 40)
        assert sorted(fit.face for fit in fits) == sorted(faces)


def test_pips_that_no_dice_could_show_are_not_separated():
    assert patterns.separate([(0, 0), (8, 0)], 40) is None

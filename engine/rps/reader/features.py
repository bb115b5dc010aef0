"""What the population model knows of a game: arrows whose weighted sum is its forecast of the human's move."""

import numpy as np

from engine.rps.reader.arrows import ARROWS, Arrows
from engine.rps.reader.predictors import ABOUT_THE_HUMAN, DECAYS, DEPTH, Counts, Echoes
from engine.rps.rules import Codes, Floats

GUESSES = Counts.SIZE + Echoes.SIZE
_SKILL_DECAYS = np.array([[0.8], [0.95], [0.995]], np.float32)
_STYLE_DECAYS = np.array([[0.8], [0.97]], np.float32)
_DOUBT = 2.0
_EARLY_ROUNDS = 8
_UNDECAYED = slice(len(DECAYS) - 1, len(ABOUT_THE_HUMAN) * len(DECAYS), len(DECAYS))
_POWERS = np.array([np.ones(3), ARROWS, ARROWS.conj()], np.complex64).T
"""By move, three arrows of which any function of that move is a weighted sum."""


class Features:
    def __init__(self, games: int) -> None:
        self._counts, self._echoes = Counts(games), Echoes(games)
        self._hits = np.zeros((games, len(_SKILL_DECAYS), GUESSES), np.complex64)
        self._tries = np.zeros(self._hits.shape, np.float32)
        self._style = np.zeros((games, len(_STYLE_DECAYS), 2), np.complex64)
        self._styled = np.zeros_like(_STYLE_DECAYS)
        self.guesses: Arrows = np.zeros((games, GUESSES), np.complex64)

    def see(self, robot: Codes, human: Codes) -> None:
        self._hits *= _SKILL_DECAYS
        self._hits += (ARROWS[human][:, None] * self.guesses.conj())[:, None]
        self._tries *= _SKILL_DECAYS
        self._tries += np.square(np.abs(self.guesses))[:, None]
        result, turn = ARROWS[human - robot], ARROWS[human - self._counts.recent[:, 1]] * (self._counts.rounds > 0)
        self._style = self._style * _STYLE_DECAYS + np.column_stack([result, turn])[:, None]
        self._styled = self._styled * _STYLE_DECAYS + 1
        moves = np.column_stack([robot, human])
        self._counts.see(moves)
        self._echoes.see(moves)
        self.guesses = np.concatenate([self._counts.guesses, self._echoes.guesses], axis=1)

    def arrows(self) -> Arrows:
        """Games x features."""
        rounds, codes = self._counts.rounds, self._counts.recent[:, : 2 * DEPTH]
        moves = ARROWS[codes]
        moves[:, 2 * rounds :] = 0
        robot, human = codes[:, 0::2], codes[:, 1::2]
        results = _powers(human[:, :2] - robot[:, :2], known=rounds)
        turns = _powers(human[:, :3] - human[:, 1:4], known=rounds - 1)

        # What people in general do after these moves: as they are, and as turns from the human's last.
        last = moves[:, 1:2]
        lately = last * _products(results[:, 0], turns[:, 0])
        habits = [
            np.full_like(last, rounds == 0),
            _products(_POWERS[human[:, 0]], _POWERS[robot[:, 0]]) * (rounds > 0),
            moves[:, 2:],
            lately,
        ]
        deeper = [
            _products(lately, results[:, 1, 1:]),
            last * _products(turns[:, 0], _products(turns[:, 1], turns[:, 2])[:, 1:]),
        ]
        # This player's own counts, and their sum with each turned and scaled by how it has lately done.
        skill = self._hits * (1 / (self._tries + _DOUBT))
        trusted = (skill @ self.guesses[..., None])[..., 0] / 10
        # One who is losing, or keeps turning one way, has other habits; so has one who has only just begun.
        style = (self._style / (self._styled + _DOUBT)).reshape(len(last), -1).view(np.float32)
        styled = _products(np.concatenate([lately, trusted, self.guesses[:, 1:3]], axis=1), style)
        early = np.concatenate([*habits, self.guesses[:, _UNDECAYED], trusted], axis=1) / (1 + rounds / _EARLY_ROUNDS)
        return np.concatenate([*habits, *deeper, self.guesses, trusted, styled, early], axis=1)


def _powers(differences: Codes, known: int) -> Arrows:
    """Of a difference from before the game began, only the constant is left."""
    powers: Arrows = _POWERS[differences]
    powers[:, max(known, 0) :, 1:] = 0
    return powers


def _products(these: Arrows, those: Arrows | Floats) -> Arrows:
    return (these[:, :, None] * those[:, None]).reshape(len(these), -1)

"""The default opponent and Iocaine Powder against the 43 competition bots of `open-spiel`. It takes some minutes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.figures import Figure
from engine.rps.minds import Strategy, sample
from engine.rps.rules import PAYOFF, Codes
from engine.rps.strategies import shipped

GAMES, ROUNDS = 50, 1000


class Table:
    """Games of open-spiel's repeated rock-paper-scissors, whose move codes are ours, against one of its bots."""

    def __init__(self, bot: str, games: int) -> None:
        import pyspiel

        game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS})")
        self._seats = [(game.new_initial_state(), pyspiel.make_roshambo_bot(1, bot, ROUNDS)) for _ in range(games)]
        self.states: list[Any] = [state for state, _ in self._seats]

    def play(self, moves: list[int]) -> Codes:
        """The bot's moves, which it chooses before it sees these."""
        answers = [bot.step(state) for state, bot in self._seats]
        for state, move, answer in zip(self.states, moves, answers, strict=True):
            state.apply_actions([move, answer])
        return np.array(answers)


def our_returns(strategy: Strategy, bot: str, games: int, rng: np.random.Generator) -> Codes:
    table, mind, returns = Table(bot, games), strategy(games), np.zeros(games, int)
    for _ in range(ROUNDS):
        moves = sample(mind.odds(), rng.random(games))
        answers = table.play(moves.tolist())
        mind.see(moves, answers)
        returns += PAYOFF[moves, answers]
    return returns


def iocaine_returns(bot: str, games: int) -> Codes:
    import pyspiel

    table, returns = Table(bot, games), np.zeros(games, int)
    players = [pyspiel.make_roshambo_bot(0, "iocainebot", ROUNDS) for _ in range(games)]
    for _ in range(ROUNDS):
        moves = [player.step(state) for player, state in zip(players, table.states, strict=True)]
        returns += PAYOFF[moves, table.play(moves)]
    return returns


def run() -> Iterator[Figure]:
    import pyspiel

    rng, bots = np.random.default_rng(0), pyspiel.roshambo_bot_names()
    ours = {bot: our_returns(shipped("default"), bot, GAMES, rng).mean() for bot in bots}
    iocaine = np.mean([iocaine_returns(bot, GAMES).mean() for bot in bots])
    unit, worst = f"per {ROUNDS:,} rounds", min(ours, key=ours.__getitem__)
    yield Figure(f"Iocaine Powder's mean return against {len(bots)} bots, {GAMES} games each", iocaine, unit)
    yield Figure("The default opponent's mean return", np.mean([*ours.values()]), unit, at_least=round(iocaine, 2))
    yield Figure(f"The most that a bot takes from it ({worst})", -ours[worst], unit, at_most=30)

"""Every strategy against recorded people who were kept out of its fit, and how close the matching level keeps games."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks.figures import Figure, datasets
from engine.rps import levels, scores
from engine.rps.habits import habit_of
from engine.rps.minds import odds_through, sample
from engine.rps.rules import PAYOFF, Floats, Game
from engine.rps.strategies import STRATEGIES, strategy_from
from training.rps.fit import fit_all
from training.rps.people import Person, people_in

TARGETS = {9: 16, 30: 21, None: 30}
MATCH_ROUNDS = 9
UNIT = "per 100 rounds"


def run() -> Iterator[Figure]:
    people, rng = people_in(datasets()), np.random.default_rng(0)
    by_fold = _kept_out(people, lambda person: person.fold, rng)
    for name in STRATEGIES[:3]:
        yield from _edges(f"{name}, players kept out", by_fold[name], held=name == "default")
    by_source = _kept_out(people, lambda person: person.source, rng)["default"]
    yield from _edges("default, whole studies kept out", by_source)

    for level in levels.LEVELS:
        leads = np.array([_lead(level, game, odds, rng) for game, odds in by_fold["default"]])
        yield Figure(f"Level {level}: the robot's mean lead after {MATCH_ROUNDS} rounds", leads.mean(), "rounds")
        yield Figure(f"Level {level}: matches that end within one round", 100 * np.mean(abs(leads) <= 1), "%")
    for rounds in (MATCH_ROUNDS, 30):
        told = np.mean([bool(habit_of(person.game[:rounds])) for person in people])
        misled = np.mean([bool(habit_of(game)) for game in rng.integers(3, size=(4000, rounds, 2), dtype=np.int8)])
        yield Figure(f"People told of a habit after {rounds} rounds", 100 * told, "%")
        yield Figure(f"Random players told of a habit after {rounds} rounds", 100 * misled, "%", at_most=5)


def _kept_out(
    people: Sequence[Person], group: Callable[[Person], object], rng: np.random.Generator
) -> dict[str, list[tuple[Game, Floats]]]:
    """By strategy, each game with the odds of a model fitted on the other groups."""
    played: dict[str, list[tuple[Game, Floats]]] = defaultdict(list)
    for out in dict.fromkeys(map(group, people)):
        arrays = fit_all([person.game for person in people if group(person) != out], rng)
        games = [person.game for person in people if group(person) == out]
        for name in STRATEGIES:
            played[name] += zip(games, odds_through(strategy_from(name, arrays), games), strict=True)
    return played


def _edges(title: str, played: Sequence[tuple[Game, Floats]], held: bool = False) -> Iterator[Figure]:
    gains = [scores.mean_over(odds, game) for game, odds in played]
    for first, target in TARGETS.items():
        edge, error = scores.edge(gains, first)
        name = f"Edge of {title}, {f'first {first}' if first else 'all'} rounds (standard error {error:.1f})"
        yield Figure(name, edge, UNIT, at_least=target if held else None)
    wins = np.concatenate([scores.mean_over(odds, game, scores.WINS) for game, odds in played])
    yield Figure(f"Rounds won by {title}", 100 * wins.mean(), "%")


def _lead(level: levels.Level, game: Game, odds: Floats, rng: np.random.Generator) -> int:
    played, lead = game[:MATCH_ROUNDS].copy(), 0
    for number, round in enumerate(played):
        round[0] = sample(levels.eased(odds[number], levels.effort(level, played[:number], lead)), rng.random())
        lead += PAYOFF[*round]
    return lead

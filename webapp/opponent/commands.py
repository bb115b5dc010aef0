"""`replay` and the sample games. They need no server and store nothing."""

import csv
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from engine.rps import people, scores
from engine.rps.minds import odds_through, sample
from engine.rps.rules import MOVES, PAYOFF, Codes
from engine.rps.strategies import STRATEGIES, StrategyName, shipped
from webapp.batch.report import format_table
from webapp.batch.tables import table_path
from webapp.opponent.recordings import COLUMNS, Recording, read_recordings

_SAMPLE_PLAYERS, _SAMPLE_ROUNDS = 40, 60
_CAUTION = (
    "Edge is the robot's wins minus its losses per 100 rounds, with its standard error over the players.\n"
    "Replay flatters every strategy: recorded people cannot adapt to it."
)


@click.command()
@click.argument("games", type=table_path)
@click.option("--strategy", type=click.Choice(STRATEGIES, case_sensitive=False), help="gmm is the paper's method.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Of the robot's random draws.")
@click.option("--json", "as_json", is_flag=True, help="Print the robot's move for each row instead of the table.")
def replay(games: Path, strategy: StrategyName | None, seed: int, as_json: bool) -> None:
    """Play against the recorded people of a table with the columns player, round, human and opponent.

    Each move is chosen from that player's earlier rounds alone. With no --strategy, the table compares them all and
    --json plays the default one.
    """
    recordings = read_recordings(games)
    if as_json:
        click.echo("\n".join(_lines(recordings, _moves(strategy or "default", recordings, seed))))
        return
    rounds = sum(len(recording.game) for recording in recordings)
    click.echo(f"Players: {len(recordings):,}. Rounds: {rounds:,}.\n")
    rows = [
        [name, *_figures(recordings, _moves(name, recordings, seed))] for name in STRATEGIES if strategy in (None, name)
    ]
    click.echo(format_table(["strategy", "won", "lost", "drawn", "edge: first 9", "first 30", "all"], rows))
    click.echo(f"\n{_CAUTION}")


def write_samples(folder: Path) -> None:
    """Write the games of simulated people into `folder`/rps."""
    rng = np.random.default_rng(0)
    (folder / "rps").mkdir(parents=True, exist_ok=True)
    with (folder / "rps" / "games.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for player in range(1, _SAMPLE_PLAYERS + 1):
            for number, (robot, human) in enumerate(people.simulated_game(_SAMPLE_ROUNDS, rng), 1):
                table.writerow([player, number, MOVES[human], MOVES[robot]])


def _moves(strategy: StrategyName, recordings: Sequence[Recording], seed: int) -> list[Codes]:
    """Each player has draws of their own, so that no other row of the file changes them."""
    each = odds_through(shipped(strategy), [recording.game for recording in recordings])
    return [
        sample(odds, np.random.default_rng([seed, zlib.crc32(recording.player.encode())]).random(len(odds)))
        for recording, odds in zip(recordings, each, strict=True)
    ]


def _lines(recordings: Sequence[Recording], moves: Sequence[Codes]) -> list[str]:
    """In the order of the file."""
    lines = {
        line: json.dumps({"player": recording.player, "round": number, "robot": MOVES[move]})
        for recording, played in zip(recordings, moves, strict=True)
        for line, number, move in zip(recording.lines, recording.rounds, played.tolist(), strict=True)
    }
    return [lines[line] for line in sorted(lines)]


def _figures(recordings: Sequence[Recording], moves: Sequence[Codes]) -> list[str]:
    gains = [PAYOFF[played, recording.game[:, 1]] for recording, played in zip(recordings, moves, strict=True)]
    shares = [f"{np.mean(np.concatenate(gains) == gain):.1%}" for gain in (1, -1, 0)]
    edges = [scores.edge(gains, first) for first in (9, 30, None)]
    return shares + [f"{edge:+.1f}" + (f" ({error:.1f})" if len(gains) > 1 else "") for edge, error in edges]

"""Keeps the indexes and sums true to the rounds as they now stand, and reads games back from them."""

from collections import Counter, defaultdict
from datetime import datetime

import numpy as np
from django.db.models import F, Sum
from django.utils import timezone

from engine.rps.mixture import PATTERNS, ROUNDS, patterns_of
from engine.rps.rules import MOVES, Codes, Game, outcome
from webapp.opponent.models import Pattern, Play, Tally
from webapp.rounds.models import Round, Status

HOUR_S = 3600


def recount(round: Round) -> bool:
    """Take back what the round counted for, and count it as it stands. False if it never counted."""
    before, now = Play.objects.filter(round=round).first(), _play_of(round)
    if before:
        _count(before, -1)
        before.delete()
    if now:
        _count(now, 1)
        now.save(force_insert=True)
    return bool(before or now)


def history_of(player: str) -> Game:
    """A player's rounds at every station, oldest first: voided ones left out, corrected ones as corrected."""
    moves = Play.objects.filter(player=player).order_by("round_id").values_list("robot", "human")
    return np.array(list(moves), np.int8).reshape(-1, 2)


def recent_games(rounds: int) -> dict[str, Game]:
    """The venue's latest rounds, by player."""
    games = defaultdict(list)
    for player, *moves in Play.objects.order_by("-round_id").values_list("player", "robot", "human")[:rounds]:
        games[player].append(moves)
    return {player: np.array(moves[::-1], np.int8) for player, moves in games.items()}


def pattern_counts() -> Codes:
    counts = np.zeros(PATTERNS, np.int64)
    for code, count in Pattern.objects.values_list("code", "count"):
        counts[code] = count
    return counts


def move_counts() -> Codes:
    """How often people here have played each move."""
    sums = Tally.objects.aggregate(**{f"all_{move}": Sum(move, default=0) for move in MOVES})
    return np.array(list(sums.values()))


def recent_lead(strategy: str, level: str) -> int:
    """The robot's wins less its losses, against everyone, in this hour and the last."""
    tallies = Tally.objects.filter(hour__gte=hour_of(timezone.now()) - 1, strategy=strategy, level=level)
    return sum(won - lost for won, lost in tallies.values_list("robot", "human"))


def hour_of(time: datetime) -> int:
    return int(time.timestamp()) // HOUR_S


def _play_of(round: Round) -> Play | None:
    result = round.result or {}
    if round.status != Status.SCORED or not all(result.get(key) for key in ("robot", "human", "player", "strategy")):
        return None
    tally, _ = Tally.objects.get_or_create(
        hour=hour_of(round.captured_at),
        station_id=round.station_id,
        strategy=result["strategy"],
        level=result["level"],
    )
    robot, human = MOVES.index(result["robot"]), MOVES.index(result["human"])
    return Play(round=round, player=result["player"], robot=robot, human=human, tally=tally)


def _count(play: Play, sign: int) -> None:
    columns = MOVES[play.human], outcome(MOVES[play.robot], MOVES[play.human])
    Tally.objects.filter(pk=play.tally_id).update(**{column: F(column) + sign for column in columns})

    # A round makes the runs that pass through it, and breaks those that its neighbours would make without it.
    others = Play.objects.filter(player=play.player).values_list("robot", "human")
    earlier = list(others.filter(round_id__lt=play.round_id).order_by("-round_id")[: ROUNDS - 1])[::-1]
    later = list(others.filter(round_id__gt=play.round_id).order_by("round_id")[: ROUNDS - 1])
    changes = Counter(patterns_of(np.array([*earlier, (play.robot, play.human), *later])).tolist())
    changes.subtract(patterns_of(np.array([*earlier, *later])).tolist())
    for code, change in sorted(changes.items()):
        Pattern.objects.bulk_create([Pattern(code=code)], ignore_conflicts=True)
        Pattern.objects.filter(code=code).update(count=F("count") + sign * change)

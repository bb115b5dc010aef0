"""Indexes and sums over the rounds, kept in step with them by `counting.recount`. The rounds are the record."""

from django.db import models

from webapp.rounds.models import Round
from webapp.stations.models import Station


class Play(models.Model):
    """A round as it is now counted: finds a player's history, and says what to take back if the round changes."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True)
    player = models.CharField(max_length=64)
    robot = models.PositiveSmallIntegerField()
    human = models.PositiveSmallIntegerField()
    tally = models.ForeignKey("Tally", models.PROTECT, db_index=False)

    class Meta:
        indexes = [models.Index(fields=["player", "round"], name="play_history")]


class Tally(models.Model):
    """An hour of one strategy at one station: who won, and what people played."""

    hour = models.IntegerField(help_text="Since 1970, UTC.")
    station = models.ForeignKey(Station, models.CASCADE, db_index=False)
    strategy = models.CharField(max_length=20)
    level = models.CharField(max_length=10)
    draw = models.IntegerField(default=0)
    robot = models.IntegerField(default=0)
    human = models.IntegerField(default=0)
    rock = models.IntegerField(default=0)
    paper = models.IntegerField(default=0)
    scissors = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hour", "station", "strategy", "level"], name="one_tally")]


class Pattern(models.Model):
    """How often one run of four rounds was played: the paper's training set, by distinct row."""

    code = models.PositiveSmallIntegerField(primary_key=True)
    count = models.IntegerField(default=0)

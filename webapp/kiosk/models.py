from django.db import models

from webapp.stations.models import Station


class Seat(models.Model):
    """A kiosk's match in progress. It holds the robot's secret move, so nothing may show it."""

    station = models.OneToOneField(Station, models.CASCADE, primary_key=True)
    screen = models.CharField(max_length=32, help_text="The one socket that may play.")
    visit = models.JSONField(null=True)
    saved_at = models.DateTimeField()


class Player(models.Model):
    """A visitor who chose to be remembered. Nothing here identifies a person."""

    id = models.CharField(primary_key=True, max_length=32)
    nickname = models.CharField(max_length=30, unique=True)
    code_digest = models.CharField(max_length=64, unique=True)
    wins = models.PositiveIntegerField(default=0, db_index=True)


class RobotReport(models.Model):
    """What the process beside a robot last said of it."""

    station = models.OneToOneField(Station, models.CASCADE, primary_key=True)
    status = models.JSONField()
    heard_at = models.DateTimeField()

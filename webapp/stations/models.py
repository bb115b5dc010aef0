from typing import Any

from django.db import models
from django.utils import timezone

from devices.cameras.sources import redact
from webapp.stations.kinds import KINDS, Kind


class Station(models.Model):
    """One camera's table, tray or kiosk. Its slug also names its ledger chain, so it never changes."""

    slug = models.CharField(primary_key=True, max_length=40)
    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=20)
    source = models.TextField(blank=True, help_text="May hold a password: show `shown_source` instead.")
    options = models.JSONField(default=dict)
    dealer = models.CharField(max_length=60, blank=True)
    equipment = models.CharField(max_length=60, blank=True, help_text="What is played with: the dice set.")
    retired = models.BooleanField(default=False)
    online = models.BooleanField(null=True, help_text="Null until a camera has been tried.")
    presses = models.PositiveIntegerField(default=0, help_text="Of the dealer's key, for the camera's process to see.")

    class Meta:
        ordering = ["name", "slug"]

    @property
    def behaviour(self) -> Kind:
        return KINDS[self.kind]

    @property
    def settings(self) -> Any:
        """The options as the kind's own type."""
        return self.behaviour.Options(**self.options)

    @property
    def shown_source(self) -> str:
        return redact(self.source)

    @property
    def withholds(self) -> bool:
        return self.behaviour.withholds(self.settings)

    @property
    def state(self) -> str:
        if self.retired:
            return "retired"
        if self.online:
            return "live"
        if not self.source:
            return "ready"
        return "starting" if self.online is None else "offline"


class Lease(models.Model):
    """Which process or browser owns a station's camera."""

    station = models.OneToOneField(Station, models.CASCADE, primary_key=True)
    owner = models.CharField(max_length=100)
    renewed_at = models.DateTimeField()


class Alert(models.Model):
    """Something that needs a person. It stays open until one acknowledges it."""

    station = models.ForeignKey(Station, models.CASCADE, null=True, related_name="alerts")
    type = models.CharField(max_length=30)
    message = models.TextField()
    raised_at = models.DateTimeField(default=timezone.now)
    acknowledged_at = models.DateTimeField(null=True, db_index=True)
    acknowledged_by = models.CharField(max_length=160, blank=True)

    class Meta:
        ordering = ["-id"]


class Venue(models.Model):
    """The installation's own settings, in one row."""

    time_zone = models.CharField(max_length=60)
    day_starts = models.PositiveSmallIntegerField(default=6, help_text="The hour at which a gaming day begins.")
    second_person = models.BooleanField(default=False, help_text="Whether a change needs a second person's approval.")
    keep_images_days = models.PositiveIntegerField(null=True, help_text="Null keeps them for ever.")

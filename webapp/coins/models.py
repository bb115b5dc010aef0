from django.db import models

from webapp.rounds.models import Round
from webapp.stations.models import Station


class Design(models.Model):
    """A coin or token that an operator has added."""

    name = models.CharField(primary_key=True, max_length=30)
    cents = models.PositiveIntegerField(help_text="Hundredths of its currency.")
    currency = models.CharField(max_length=4)
    diameter_mm = models.FloatField()

    class Meta:
        ordering = ["currency", "cents", "name"]


class Example(models.Model):
    """One coin cut from a picture that an operator named."""

    name = models.CharField(max_length=30, db_index=True)
    png = models.BinaryField()


class Mark(models.Model):
    """What a person said of the count at one round."""

    class Type(models.TextChoices):
        JAR = "jar", "A jar ends with it"
        BATCH = "batch", "A batch ends with it"
        AGREED = "agreed", "It rightly replaces the earlier trays of its batch"

    station = models.ForeignKey(Station, models.PROTECT)
    round = models.ForeignKey(Round, models.PROTECT)
    type = models.CharField(max_length=10, choices=Type)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "type"], name="mark_is_unique")]

import json
from datetime import datetime
from typing import Any

from django.db import models

SYSTEM = "_system"
"""The chain of staff and system events. No station's slug starts with an underscore."""

MACHINE = "tablewatch"
"""The actor of whatever no person did."""


class Chain(models.Model):
    """The head of one hash chain. Its row is the lock under which entries are appended."""

    name = models.CharField(primary_key=True, max_length=50)
    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64)


class Entry(models.Model):
    """One thing that happened. `at` and `data` are kept as the very text that was hashed."""

    chain = models.CharField(max_length=50)
    number = models.PositiveBigIntegerField()
    at = models.CharField(max_length=32)
    type = models.CharField(max_length=40)
    actor = models.CharField(max_length=160)
    subject = models.BigIntegerField(null=True, help_text="The round that it is about.")
    data = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chain", "number"], name="entry_number_is_unique")]
        indexes = [
            models.Index(fields=["subject", "number"], name="entry_subject", condition=models.Q(subject__isnull=False)),
            models.Index(fields=["type", "actor", "subject"], name="entry_type"),
            models.Index(fields=["at"], name="entry_event_time", condition=models.Q(subject=None)),
            models.Index(fields=["chain", "at"], name="entry_not_of_a_round", condition=models.Q(subject=None)),
        ]

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)

    @property
    def details(self) -> Any:
        return json.loads(self.data)

    def as_event(self) -> dict[str, Any]:
        return {
            "type": self.type,
            "station": None if self.chain == SYSTEM else self.chain,
            "number": self.number,
            "at": self.at,
            "actor": self.actor,
            "round": self.subject,
            "data": self.details,
            "hash": self.hash,
        }

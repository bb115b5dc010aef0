from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

SILENCE = timedelta(seconds=8)


class ProcessQuerySet(models.QuerySet["Process"]):
    # Word from the future is from before the clock was stepped back.
    def alive(self) -> "ProcessQuerySet":
        return self.filter(heard_at__range=(Now() - SILENCE, Now() + SILENCE))

    def silent(self) -> "ProcessQuerySet":
        return self.exclude(heard_at__range=(Now() - SILENCE, Now() + SILENCE))


class Process(models.Model):
    """A running `serve`, `worker` or `capture`, as it last reported itself. One that stops cleanly removes its row."""

    id = models.CharField(primary_key=True, max_length=32)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    roles = models.JSONField(help_text="Some of web, capture, scoring and training.")
    heard_at = models.DateTimeField(help_text="By the database's clock.")
    own_time = models.DateTimeField(help_text="The same moment by its own.")
    free_bytes = models.BigIntegerField()
    memory_bytes = models.BigIntegerField()
    spooled = models.PositiveIntegerField()
    secret_mark = models.CharField(max_length=8, help_text="Equal where the secret key is.")

    objects = ProcessQuerySet.as_manager()

    class Meta:
        ordering = ["host", "pid"]

    def __str__(self) -> str:
        return f"Process {self.pid} on {self.host} ({', '.join(self.roles)})"

from django.db import models
from django.utils import timezone

from webapp.learning.registry import TRAINERS

SHIPPED = 0
"""The number that stands for a family's shipped model, which has no row."""


class Version(models.Model):
    """One fitted model. It is never changed or deleted, because rounds name it."""

    family = models.CharField(max_length=40)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    summary = models.CharField(max_length=200, help_text="How good it is, in a line.")
    metrics = models.JSONField()
    active = models.BooleanField(default=False)
    replaced = models.PositiveIntegerField(default=SHIPPED, help_text="The number to which it rolls back.")
    sha256 = models.CharField(max_length=64)
    # Last, because SQLite reads through a row's earlier columns to reach a later one.
    data = models.BinaryField(help_text="NumPy's .npz format, without pickles.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["family", "number"], name="version_number_is_unique"),
            models.UniqueConstraint(fields=["family"], name="one_active_version", condition=models.Q(active=True)),
        ]

    @property
    def name(self) -> str:
        """As a round records it. The hash ties the round's ledger entry to these very numbers."""
        return f"{self.family}:{self.number}:{self.sha256[:12]}"


class Job(models.Model):
    """One run of a trainer. At most one of a name waits, and at most one runs."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=40)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    asked_by = models.CharField(max_length=160)
    asked_at = models.DateTimeField(default=timezone.now)
    requests = models.PositiveIntegerField(default=1, help_text="How many were merged into it.")
    attempts = models.PositiveSmallIntegerField(default=0)
    heard_at = models.DateTimeField(null=True, help_text="From its worker, by the database's clock.")
    finished_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(blank=True, help_text="What it is doing, what it did, or why it failed.")
    result = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name", "status"], name="jobs_merge", condition=models.Q(status__in=["queued", "running"])
            )
        ]
        indexes = [models.Index(fields=["name", "-id"], name="job_newest")]

    @property
    def label(self) -> str:
        return TRAINERS[self.name].label

    @property
    def finished(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FAILED)

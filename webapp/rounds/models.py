from typing import Any

from django.db import models

from webapp.ledger.services import stamp
from webapp.stations.kinds import Result
from webapp.stations.models import Station

FACTS = ("place", "origin", "options", "dealer", "equipment", "doubt")
SHOWN = ("status", "result", "summary", "total", "model", "changed_by", "proposal", "version")
IMAGE_FACTS = ("role", "media_type", "width", "height", "sha256")
SEARCHED = ("station", "status", "total", "summary", "origin", "dealer", "equipment", "captured_at")


def _covering(name: str, *keys: str, condition: models.Q | None = None) -> models.Index:
    """An index that holds every searched column, so that no mix of filters has to visit the wide rows."""
    return models.Index(
        fields=[*keys, *(each for each in SEARCHED if each not in keys)], name=name, condition=condition
    )


class Status(models.TextChoices):
    PENDING = "pending"
    SCORED = "scored"
    REVIEW = "review"
    VOID = "void"


class Origin(models.TextChoices):
    CAMERA = "camera"
    BROWSER = "browser", "Browser camera"
    UPLOAD = "upload"
    HAND = "hand", "By hand"
    BUTTON = "button"


class RoundQuerySet(models.QuerySet["Round"]):
    def waiting(self) -> "RoundQuerySet":
        """Those that need a person: doubtful, or with a change to approve."""
        return self.filter(waits=True)


class Round(models.Model):
    """One throw, tray or hand. The row is what its ledger entries add up to; `facts` and `shown` are what they hold."""

    station = models.ForeignKey(Station, models.PROTECT, related_name="rounds", db_index=False)
    place = models.FloatField(help_text="Order of play. Unlike the time, it cannot step back, and has room between.")
    captured_at = models.DateTimeField()
    origin = models.CharField(max_length=10, choices=Origin)
    options = models.JSONField(help_text="The station's, at capture.")
    dealer = models.CharField(max_length=60, blank=True)
    equipment = models.CharField(max_length=60, blank=True)
    doubt = models.TextField(blank=True, help_text="Why capture was not sure that this was a round.")

    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    reading = models.JSONField(null=True, help_text="The machine's, which never changes.")
    model = models.CharField(max_length=80, blank=True)
    result = models.JSONField(null=True, help_text="What stands now.")
    summary = models.CharField(max_length=200, blank=True)
    total = models.IntegerField(null=True)
    changed_by = models.CharField(max_length=160, blank=True)
    proposal = models.JSONField(null=True, help_text="A change that waits for a second person.")
    version = models.PositiveIntegerField(default=0, help_text="A change names the version that it was made from.")
    waits = models.BooleanField(default=False)

    key = models.CharField(max_length=200, null=True, help_text="The sender's Idempotency-Key.")  # noqa: DJ001
    held = models.BooleanField(default=False, help_text="No worker reads it, and nobody sees it, while this is set.")
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)

    objects = RoundQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["station", "place"], name="round_place_is_unique"),
            models.UniqueConstraint(
                fields=["station", "key"], name="round_key_is_unique", condition=models.Q(key__isnull=False)
            ),
        ]
        indexes = [
            _covering("round_time", "captured_at", "id"),
            _covering("round_station_time", "station", "captured_at", "id"),
            _covering("round_equipment", "station", "equipment", "status", "summary"),
            _covering("round_equipment_time", "equipment", "captured_at", "id"),
            # SQLite matches a partial index to `status = ?` through OR, but not through IN or NOT.
            _covering(
                "round_unscored",
                "status",
                "captured_at",
                "id",
                condition=models.Q(status="pending") | models.Q(status="review") | models.Q(status="void"),
            ),
            models.Index(fields=["captured_at"], name="round_queue", condition=models.Q(waits=True)),
            models.Index(fields=["station", "captured_at"], name="round_station_queue", condition=models.Q(waits=True)),
        ]

    def facts(self) -> dict[str, Any]:
        """What is fixed at capture. The entry that opens the round holds it."""
        return {field: getattr(self, field) for field in FACTS} | {"captured_at": stamp(self.captured_at)}

    def shown(self) -> dict[str, Any]:
        """What can change. Every entry that changes the round holds all of it."""
        return {field: getattr(self, field) for field in SHOWN}

    def stand(self, status: Status, result: Result | None) -> None:
        self.status, self.result = status, result
        self.summary, self.total = self.station.behaviour.summarise(result) if result else ("", None)

    @property
    def reason(self) -> str:
        return (self.result or {}).get("reason") or ""


class Image(models.Model):
    """A picture's original bytes. They may expire; the hash, which the ledger holds too, stays."""

    class Role(models.TextChoices):
        FRAME = "frame"
        REPLAY = "replay", "Replay: small frames side by side"

    REPLAY_FRAMES = 12

    round = models.ForeignKey(Round, models.PROTECT, related_name="images")
    role = models.CharField(max_length=10, choices=Role)
    media_type = models.CharField(max_length=30)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    expired = models.BooleanField(default=False)
    # Last, because SQLite reads through a row's earlier columns to reach a later one.
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["round"], name="image_kept", condition=models.Q(expired=False))]

    def facts(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in IMAGE_FACTS}

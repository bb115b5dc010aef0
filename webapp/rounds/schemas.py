from datetime import datetime
from typing import Any

from ninja import Field, Schema

from webapp.rounds.models import Origin, Status
from webapp.schemas import Given, Id, Text


class Accepted(Schema):
    id: int
    status: Status


class RoundOut(Accepted):
    result: dict[str, Any] | None = Field(description="What stands now, with the keys of `read --json`.")
    reading: dict[str, Any] | None = Field(description="The machine's own reading.")
    station: str = Field(validation_alias="station_id")
    captured_at: datetime
    origin: Origin
    model: str
    dealer: str
    equipment: str
    changed_by: str
    proposal: dict[str, Any] | None
    version: int


class Seen(Given):
    version: Id = Field(description="The round's version when you looked at it. If it has changed, you get 409.")


class Voiding(Seen):
    reason: Text


class Correction(Voiding):
    result: dict[str, Any] = Field(description='For dice, {"faces": [2, 5]}.')


class Entered(Given):
    result: dict[str, Any]
    reason: Text
    before: Id | None = Field(None, description="The round that it came just before. Without one it is the newest.")

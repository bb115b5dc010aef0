from datetime import datetime
from typing import Annotated, Any

from ninja import Field, Schema
from pydantic import BaseModel

from webapp.audit.search import MOST_COUNTED, Span
from webapp.rounds.schemas import RoundOut
from webapp.schemas import Id, Text


class Paging(BaseModel):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    before: Id | None = Field(None, description="The `next` of the page before.")


class FoundRounds(Schema):
    items: list[RoundOut]
    count: int = Field(description=f"Of these and the older ones, up to {MOST_COUNTED}.")
    exact: bool = Field(description="False if there are more than `count`.")
    next: int | None


class FoundEvents(Schema):
    items: list[dict[str, Any]]
    next: int | None


class Kept(Schema):
    checkpoint: str | None = Field(None, max_length=1_000_000, description="The text of one that was kept elsewhere.")


class NewHold(Span):
    round: Id | None = Field(None, description="In place of a station and a time.")
    reason: Text


class HoldOut(Schema):
    id: int
    station: str | None
    since: datetime | None
    until: datetime | None
    reason: str
    placed_by: str
    placed_at: datetime

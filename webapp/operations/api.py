from dataclasses import asdict

from django.http import HttpRequest
from ninja import Router, Schema

from webapp.accounts.access import authorise
from webapp.accounts.roles import Can
from webapp.health import Level
from webapp.operations.status import examine

router = Router(tags=["operations"])


class FindingOut(Schema):
    topic: str
    subject: str
    level: Level
    detail: str
    advice: str


@router.get("/status", response=list[FindingOut])
def get_status(request: HttpRequest) -> list[FindingOut]:
    """What the status page shows."""
    authorise(request, Can.VIEW)
    return [FindingOut(topic=topic, **asdict(each)) for topic, found in examine().items() for each in found]

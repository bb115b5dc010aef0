from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema

from devices.robot.owner import MAX_JOG_DEGREES
from devices.robot.poses import parse_targets
from engine.rps.rules import Move
from webapp.accounts.roles import Can
from webapp.errors import ConflictError
from webapp.kiosk import robots
from webapp.schemas import Done, Given, Slug
from webapp.stations.access import station_for
from webapp.stations.models import Station
from webapp.stations.services import station_change

router = Router(tags=["kiosk"])


class RobotStatus(Schema):
    connected: bool
    pose: str | None
    angles: list[int] | None
    battery_mv: int | None
    problem: str | None


class Calibration(Given):
    action: Literal["show", "jog", "zero", "keep"] = Field(
        description="Go to `pose`; nudge `motor`; call the hand as it stands a closed fist; or keep it as `pose`."
    )
    pose: Move = "rock"
    motor: Literal["A", "B"] = "A"
    degrees: Annotated[int, Field(ge=-MAX_JOG_DEGREES, le=MAX_JOG_DEGREES)] = 0


def _robot_for(request: HttpRequest, permission: Can, slug: str) -> tuple[Station, str]:
    station, actor = station_for(request, permission, slug)
    if not station.options.get("robot"):
        raise Http404(f"{slug} has no robot.")
    return station, actor


@router.get("/stations/{slug}/robot", response=RobotStatus)
def get_robot(request: HttpRequest, slug: Slug) -> dict[str, Any]:
    return robots.status_of(_robot_for(request, Can.VIEW, slug)[0])


@router.post("/stations/{slug}/robot", response=Done)
def calibrate_robot(request: HttpRequest, slug: Slug, step: Calibration) -> Done:
    station, actor = _robot_for(request, Can.ADMINISTER, slug)
    status = robots.status_of(station)
    if not status["connected"]:
        raise ConflictError(status["problem"] or "The robot is not connected yet.")
    if step.action == "keep":
        targets = {**parse_targets(station.options["targets"]), step.pose: status["angles"]}
        station_change(slug, options={"targets": targets}, actor=actor)
    else:
        arguments: dict[str, list[str | int]] = {"show": [step.pose], "jog": [step.motor, step.degrees], "zero": []}
        robots.order(station, step.action, *arguments[step.action])
    return Done()

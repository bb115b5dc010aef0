"""Drives the kiosks' robots, in the process that runs the cameras."""

import logging
import threading
import time
from collections.abc import Collection

from django.conf import settings
from django.core.cache import cache
from django.db import close_old_connections
from django.db.models.functions import Now

from devices.robot.owner import RobotOwner, Status
from devices.robot.poses import parse_targets
from devices.robot.sources import SIMULATED
from webapp.kiosk import robots
from webapp.kiosk.models import RobotReport
from webapp.kiosk.visits import new_id
from webapp.ledger import services as ledger
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Station

log = logging.getLogger(__name__)

POLL_S = 0.05
SURVEY_S = 1.0
REPORT_S = 10.0
CLAIM_LASTS_S = 5


class Driver:
    def __init__(self, station: Station) -> None:
        self.slug, self.source = station.slug, station.options["robot"]
        self.targets = parse_targets(station.options["targets"])
        self.robot = RobotOwner(self.source, self.targets)
        self._done = robots.last_order(self.slug)
        self._showing: tuple[str, int] | None = None
        self._reported, self._report_at = Status(), 0.0
        self.robot.start()

    def tend(self) -> None:
        last = robots.last_order(self.slug)
        # The count starts again when Redis does.
        for number in range(min(self._done, last) + 1, last + 1):
            if order := robots.order_numbered(self.slug, number):
                self._obey(*order)
            elif number == last:
                break  # Numbered, but not written yet.
            self._done = number
        self._done = min(self._done, last)
        status = self.robot.status
        if self._showing and status.pose == self._showing[0] and not status.moving:
            ledger.append(self.slug, "robot.posed", {"pose": status.pose, "round": self._showing[1]})
            self._showing = None
        if not status.moving and (status != self._reported or time.monotonic() > self._report_at):
            self._report(status)

    def _obey(self, action: robots.Action, arguments: tuple[str | int, ...], round: int | None) -> None:
        self._showing = (str(arguments[0]), round) if round else None
        try:
            getattr(self.robot, action)(*arguments)
        except ValueError as error:
            log.warning("station=%s: %s", self.slug, error)

    def _report(self, status: Status) -> None:
        RobotReport.objects.update_or_create(
            station_id=self.slug, defaults={"status": status.as_json(), "heard_at": Now()}
        )
        if status.problem and status.problem != self._reported.problem:
            alert_raise(self.slug, "robot", status.problem)
        self._reported, self._report_at = status, time.monotonic() + REPORT_S


def run(stopping: threading.Event, only: Collection[str] = ()) -> None:
    drivers: dict[str, Driver] = {}
    claimant, survey_at = new_id(), 0.0
    while not stopping.wait(POLL_S if drivers else SURVEY_S):
        try:
            if time.monotonic() > survey_at:
                survey_at = time.monotonic() + SURVEY_S
                _survey(drivers, {each.slug: each for each in _within_reach(only) if _claim(each.slug, claimant)})
            for driver in drivers.values():
                driver.tend()
        except Exception:
            log.exception("Could not tend the robots")
            close_old_connections()
            stopping.wait(SURVEY_S)
    _survey(drivers, {})


def _within_reach(only: Collection[str]) -> list[Station]:
    """When scaled out, a real robot is on one machine, so only a process that is told its station may take it."""
    kiosks = [each for each in Station.objects.filter(kind="rps", retired=False) if each.options["robot"]]
    if only:
        return [each for each in kiosks if each.slug in only]
    return [each for each in kiosks if not settings.REDIS_URL or each.options["robot"] in SIMULATED]


def _claim(slug: str, claimant: str) -> bool:
    key = f"robot:{slug}:driver"
    return cache.get_or_set(key, claimant, CLAIM_LASTS_S) == claimant and cache.touch(key, CLAIM_LASTS_S)


def _survey(drivers: dict[str, Driver], wanted: dict[str, Station]) -> None:
    for slug, driver in list(drivers.items()):
        if slug not in wanted or wanted[slug].options["robot"] != driver.source:
            drivers.pop(slug).robot.stop()
        elif (targets := parse_targets(wanted[slug].options["targets"])) != driver.targets:
            driver.targets = targets
            driver.robot.set_targets(targets)
    drivers.update({slug: Driver(station) for slug, station in wanted.items() if slug not in drivers})

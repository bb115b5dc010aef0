"""Runs the stations' cameras: one thread for each that this process holds the lease of."""

import logging
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from contextvars import ContextVar

from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection

from devices.cameras.owner import CameraOwner, Frame
from webapp.rounds.spool import spool
from webapp.stations import leases, video
from webapp.stations.kinds import Attendant
from webapp.stations.models import Station

log = logging.getLogger(__name__)

POLL_S = 0.25
OPENING_S = 3.0

current_tenure: ContextVar[leases.Tenure | None] = ContextVar("current_tenure", default=None)
"""Set on a camera's own thread."""


def attend(attendant: Attendant, frame: Frame, station: Station) -> None:
    """The one path of every frame, a camera's or a browser's."""
    if not station.withholds:
        video.show(station.slug, frame.pixels)
    attendant.see(frame, station)


def is_plugged_in(source: str) -> bool:
    """Such a name means another camera on each machine, so only a process that is told to may take it."""
    return source.strip().lower().startswith(("usb", "kinect")) or source.strip().isdecimal()


class Post(threading.Thread):
    """One station's camera and its attendant."""

    def __init__(self, station: Station, tenure: leases.Tenure) -> None:
        super().__init__(name=f"post-{station.slug}", daemon=True)
        self.station, self.tenure = station, tenure
        self.source = station.source
        self.camera = CameraOwner(station.source)
        self.stopping = threading.Event()
        self._opened_by = time.monotonic() + OPENING_S

    def run(self) -> None:
        current_tenure.set(self.tenure)
        attendant, number, awake_at = self.station.behaviour.attendant(), 0, time.monotonic()
        self.camera.start()
        while not self.stopping.is_set():
            frame = self.camera.next_frame(number, POLL_S)
            # After a freeze, the frames that queued up may show a throw that the next owner has recorded.
            if time.monotonic() - awake_at > leases.LASTS.total_seconds() and self._was_taken_over():
                break
            awake_at = time.monotonic()
            if frame:
                number = frame.number
                try:
                    attend(attendant, frame, self.station)
                except Exception:
                    log.exception("station=%s failed on a frame", self.station.slug)
                    close_old_connections()
        self.camera.stop()
        attendant.close()
        connection.close()

    def report(self) -> None:
        online = self.camera.online
        if online != self.station.online and (online or time.monotonic() > self._opened_by):
            leases.owner_report(self.tenure, online=online, why="" if online else self.camera.problem or "")

    def _was_taken_over(self) -> bool:
        close_old_connections()
        with suppress(DatabaseError):
            return not leases.lease_renew([self.tenure])
        return False


class Capture:
    def __init__(self, only: Collection[str]) -> None:
        self.only = only
        self.posts: dict[str, Post] = {}
        self._renew_at = self._take_at = 0.0

    def tend(self) -> None:
        if time.monotonic() > self._renew_at:
            kept = leases.lease_renew([post.tenure for post in self.posts.values()])
            self._renew_at = time.monotonic() + leases.RENEW_S
            for slug in self.posts.keys() - kept:
                log.warning("station=%s was taken over by another process", slug)
                self.leave(slug)
        wanted = self._wanted()
        for slug, post in list(self.posts.items()):
            if slug in wanted and wanted[slug].source == post.source and post.is_alive():
                post.station = wanted[slug]
                post.report()
            else:
                self.leave(slug)
        if (unowned := wanted.keys() - self.posts.keys()) and time.monotonic() > self._take_at:
            self._take_at = time.monotonic() + leases.RENEW_S
            for slug in unowned - set(leases.held().values_list("station", flat=True)):
                if tenure := leases.lease_take(slug):
                    self.posts[slug] = Post(wanted[slug], tenure)
                    self.posts[slug].start()

    def hold_back(self) -> None:
        """The database was away, so every lease has lapsed: give the owners time to renew."""
        self._take_at = time.monotonic() + leases.LASTS.total_seconds()

    def leave(self, slug: str) -> None:
        post = self.posts.pop(slug)
        post.stopping.set()
        leases.lease_release(post.tenure)

    def _wanted(self) -> dict[str, Station]:
        stations = Station.objects.filter(retired=False).exclude(source="").order_by()
        if self.only:
            return {each.slug: each for each in stations.filter(slug__in=self.only)}
        return {each.slug: each for each in stations if not (settings.REDIS_URL and is_plugged_in(each.source))}


def run_cameras(stopping: threading.Event, only: Collection[str] = ()) -> None:
    capture = Capture(only)
    while not stopping.is_set():
        try:
            capture.tend()
        except Exception:
            log.exception("Could not tend the cameras")
            close_old_connections()
            capture.hold_back()
        stopping.wait(POLL_S)
    spool.wake()
    posts = list(capture.posts.values())
    for slug in list(capture.posts):
        with suppress(DatabaseError):
            capture.leave(slug)
    for post in posts:
        post.join(1)

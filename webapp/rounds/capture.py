"""Runs the stations' cameras: one thread for each that this process holds the lease of."""

import logging
import threading
import time
from collections.abc import Collection

from django.db import close_old_connections, connection

from devices.cameras.owner import CameraOwner, Frame
from webapp.stations import leases, video
from webapp.stations.kinds import Attendant
from webapp.stations.models import Station

log = logging.getLogger(__name__)

POLL_S = 0.25
OPENING_S = 3.0


def attend(attendant: Attendant, frame: Frame, station: Station) -> None:
    """The one path of every frame, a camera's or a browser's."""
    if not station.withholds:
        video.show(station.slug, frame.pixels)
    attendant.see(frame, station)


class Post(threading.Thread):
    """One station's camera and its attendant."""

    def __init__(self, station: Station) -> None:
        super().__init__(name=f"post-{station.slug}", daemon=True)
        self.station = station
        self.source = station.source
        self.camera = CameraOwner(station.source)
        self.stopping = threading.Event()
        self._opened_by = time.monotonic() + OPENING_S

    def run(self) -> None:
        self.camera.start()
        attendant, number = self.station.behaviour.attendant(), 0
        while not self.stopping.is_set():
            if frame := self.camera.next_frame(number, POLL_S):
                number = frame.number
                try:
                    attend(attendant, frame, self.station)
                except Exception:
                    log.exception("station=%s failed on a frame", self.station.slug)
                    close_old_connections()
        attendant.close()
        self.camera.stop()
        connection.close()

    def report(self) -> None:
        online = self.camera.online
        if online != self.station.online and (online or time.monotonic() > self._opened_by):
            leases.camera_report(self.station.slug, online=online, why="" if online else self.camera.problem or "")


class Capture:
    def __init__(self, only: Collection[str]) -> None:
        self.only = only
        self.owner = leases.new_owner()
        self.posts: dict[str, Post] = {}
        self._renew_at = 0.0

    def tend(self) -> None:
        stations = Station.objects.filter(retired=False).exclude(source="")
        wanted = {each.slug: each for each in stations if not self.only or each.slug in self.only}
        for slug, post in list(self.posts.items()):
            if slug in wanted and wanted[slug].source == post.source and post.is_alive():
                post.station = wanted[slug]
                post.report()
            else:
                self.leave(slug)
        if wanted and time.monotonic() > self._renew_at:
            self._renew_at = time.monotonic() + leases.RENEW_S
            self._hold(wanted)

    def leave(self, slug: str) -> None:
        self.posts.pop(slug).stopping.set()
        leases.lease_release(slug, self.owner)

    def _hold(self, wanted: dict[str, Station]) -> None:
        for slug in self.posts.keys() - leases.lease_renew(self.posts.keys(), self.owner):
            self.leave(slug)
        if unowned := wanted.keys() - self.posts.keys():
            for slug in unowned - set(leases.held().values_list("station", flat=True)):
                if leases.lease_take(slug, self.owner):
                    self.posts[slug] = Post(wanted[slug])
                    self.posts[slug].start()


def run_cameras(stopping: threading.Event, only: Collection[str] = ()) -> None:
    capture = Capture(only)
    while not stopping.is_set():
        try:
            capture.tend()
        except Exception:
            log.exception("Could not tend the cameras")
            close_old_connections()
        stopping.wait(POLL_S)
    posts = list(capture.posts.values())
    for slug in list(capture.posts):
        capture.leave(slug)
    for post in posts:
        post.join(1)

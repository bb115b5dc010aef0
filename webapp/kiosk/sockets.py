"""A kiosk's one socket. Presses and the browser's frames come in; views, sights and a server camera's frames go out."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.db import connections
from pydantic import ValidationError

from engine import pictures
from engine.hands import weights
from webapp.accounts.consumers import BAD_MESSAGE, IN_USE, GuardedConsumer
from webapp.accounts.roles import Can
from webapp.errors import ConflictError
from webapp.home import weights_folder
from webapp.kiosk.eyes import Eye, Seen, ask_server_eye
from webapp.kiosk.host import Host
from webapp.kiosk.models import Seat
from webapp.kiosk.presses import Press
from webapp.kiosk.services import SeatTakenError
from webapp.rounds.browser_camera import decode_live_frame
from webapp.stations import video
from webapp.stations.alerts import alert_raise
from webapp.stations.models import Station

TICK_S, SERVER_CAMERA_TICK_S = 0.1, 0.025
CHECK_S = 2.0
MOST_WAITING = 20
NEXT_FRAME = "frame"

Message = dict[str, Any] | bytes


class Screen:
    """One connected screen. All its work is done on one thread of its own."""

    def __init__(self, slug: str) -> None:
        if not (station := Station.objects.filter(slug=slug, kind="rps", retired=False).first()):
            raise ConflictError("This kiosk is closed.")
        self.station, self.host = station, Host(station, time.monotonic())
        self.camera = "server" if station.source else "browser"
        if problem := weights.problem(weights_folder()):
            self.camera = "none"
            alert_raise(slug, "weights", f"The kiosk plays by buttons only. {problem}")
        self._eye: Eye | None = None
        self._seen: Seen | None = None
        self._still: video.Still | None = None
        self._wants_frame, self._check_at = True, 0.0

    def step(self, message: str | bytes | None, at: float) -> list[Message]:
        answers: list[Message] = []
        seen, press = None, None
        if message == NEXT_FRAME:
            self._wants_frame = True
        elif isinstance(message, str):
            press = Press.model_validate_json(message)
        elif message and self.camera == "browser":
            self._eye = self._eye or Eye()
            seen = self._eye.see(self.host.cue, decode_live_frame(message), at)
        if self.camera == "server":
            seen = ask_server_eye(self.station.slug, self.host.cue)
            if self._wants_frame and (still := video.newest(self.station.slug)) and still is not self._still:
                self._still, self._wants_frame = still, False
                answers.append(still.jpeg)
        self.host.step(time.monotonic(), seen, press)
        if self.host.fresh:
            answers.append(self.host.view() | {"type": "view", "camera": self.camera})
        if seen and (self.camera == "browser" or not self._seen or seen.lines != self._seen.lines):
            answers.append({"type": "sight", "lines": seen.lines, "leaning": seen.leaning})
        self._seen = seen
        if at > self._check_at:
            self._check_at = at + CHECK_S
            self._check()
            answers.append({"type": "heartbeat"})
        return answers

    def _check(self) -> None:
        seat = Seat.objects.select_related("station").get(station=self.station)
        if seat.screen != self.host.screen:
            raise SeatTakenError
        if seat.station.retired or seat.station.source != self.station.source:
            raise ConflictError("The kiosk's settings have changed.")
        self.station = self.host.station = seat.station


class KioskConsumer(GuardedConsumer):
    permission = Can.PLAY

    async def opened(self) -> None:
        self.inbox: asyncio.Queue[tuple[str | bytes, float]] = asyncio.Queue(MOST_WAITING)
        self.start(self._play())

    async def received(self, message: str | bytes) -> None:
        with suppress(asyncio.QueueFull):
            self.inbox.put_nowait((message, time.monotonic()))

    async def _play(self) -> None:
        thread = ThreadPoolExecutor(1)
        try:
            screen = await asyncio.wrap_future(thread.submit(Screen, self.slug))
            tick = SERVER_CAMERA_TICK_S if screen.camera == "server" else TICK_S
            heard: tuple[str | bytes | None, float] = (None, time.monotonic())
            while True:
                for answer in await asyncio.wrap_future(thread.submit(screen.step, *heard)):
                    await (self.send(bytes_data=answer) if isinstance(answer, bytes) else self.send(json.dumps(answer)))
                try:
                    async with asyncio.timeout(tick):
                        heard = await self.inbox.get()
                except TimeoutError:
                    heard = (None, time.monotonic())
        except SeatTakenError as taken:
            await self.close(IN_USE, taken.message)
        except (ConflictError, ValidationError, pictures.PictureError) as error:
            await self.close(BAD_MESSAGE, str(error).partition("\n")[0][:100])
        finally:
            thread.submit(connections.close_all)
            thread.shutdown(wait=False)


consumers = {"ws/stations/<slug:slug>/kiosk": KioskConsumer}
